import type { TrackedFrame, TrackParams, TrackResult } from '../../contracts/models.ts';
import { untrainedMessage } from '../../core/models/interface/yaw-range.ts';
import type { Frame, Prediction, Provenance, Skipped } from '../../core/records/frame.ts';
import type { ModelCard } from '../../core/records/model-card.ts';
import { inStoredPixels } from '../../core/shapes/pixel-aspect.ts';
import { schemeById } from '../../core/shapes/schemes.ts';
import { counted } from '../../core/wording.ts';
import { writeWholeFile } from '../../files/output-file.ts';
import { byAxis, MAKER_COLUMNS, pointColumns, START_COLUMNS } from '../../formats/exporters/csv.ts';
import { frameStem } from '../../formats/exporters/exporter.ts';
import { Manifests } from '../../formats/exporters/sidecars.ts';
import { roundConfidence } from '../../formats/labels/label-format.ts';
import { MANIFEST_NAME } from '../../formats/labels/manifest.ts';
import { formatPts } from '../../formats/labels/pts.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import { formatRow } from '../../formats/table.ts';
import { roundCoordinate } from '../../formats/text.ts';
import { skippedFrame } from '../decoded-frames.ts';
import { frameCells, sendingRows, type Sink } from '../frame-rows.ts';
import { framesOf, totalOf, withoutLabels } from '../frames.ts';
import type { Handler, JobContext } from '../job-context.ts';
import { nothingFound } from '../models/labelled-frames.ts';
import { openModel } from '../models/model-store.ts';
import { adaptedPictures } from '../models/picture-key.ts';
import { TrackingPool, type Tracked } from '../models/tracking-pool.ts';
import { writeWholeFolder } from '../output.ts';
import type { TrackerSpec } from '../threads/tracking-work.ts';

type Counts = Omit<TrackResult, 'withoutBox'>;

interface Reporting extends Pick<TrackParams, 'source' | 'out'> {
  card: ModelCard;
  skipped: Skipped[];
}

export const track: Handler<'track'> = async ({ source, boxes, options, out, model: name }, context) => {
  const model = openModel(name);
  const spec: TrackerSpec = { model, settings: { ...options, wanted: out ? 'largest' : 'all' } };
  const skipped: Skipped[] = [];
  await using pool = new TrackingPool([spec], boxes, options.frameByFrame);
  const frames = framesOf(withoutLabels(source), context, skipped);
  const tracked = pool.trackFrames(frames, context, adaptedPictures([model]));
  const counts = await reportTracks(tracked, { card: model.card, source, out, skipped }, context);
  return { ...counts, withoutBox: pool.withoutBox };
};

/** Writes tracked frames to `out`, or sends them to main. */
export async function reportTracks(
  tracked: AsyncIterable<Tracked<boolean>>,
  reporting: Reporting,
  context: JobContext<TrackedFrame, unknown>,
): Promise<Counts> {
  const { card, out, skipped } = reporting;
  const run = (sink: Sink<TrackedFrame>): Promise<Counts> => trackInto(sink, tracked, reporting, context);

  if (!out) return sendingRows(context, run);
  const maker = { status: 'predicted', author: authorOf(card) } as const;
  if (/\.csv$/i.test(out.path)) {
    return writeWholeFile(out.path, out, (file) => {
      const { pointCount } = schemeById(card.scheme);
      file.write(formatRow([...START_COLUMNS, ...pointColumns(pointCount), ...MAKER_COLUMNS, 'hidden']));
      return run((frame, { faces }) => file.write(formatRow(csvCells(frame, faces[0], pointCount, maker))));
    });
  }
  const notes: string[] = [];
  const options = { ...out, notes, index: MANIFEST_NAME };
  const written = await writeWholeFolder(out.path, options, async (folder) => {
    using manifests = new Manifests();
    const counts = await run((frame, { faces: [face], fault }) => {
      const [file, name] = [mediaName(frame.media), `${frameStem(frame)}.pts`];
      const clash = face && folder.add(name, formatPts(face.landmarks.points), file);
      if (clash) skipped.push(clash);
      else if (face) manifests.add(name, face, maker);
      else if (!fault && frame.media.frame === undefined)
        skipped.push({ file, reason: 'No face was found.' });
    });
    manifests.write({ ...folder, folder: out.path });
    return counts;
  });
  return { ...written, warning: [written.warning ?? [], notes].flat().join(' ') || undefined };
}

/** A model file has no name of its own, and its path must not appear in output that may be shared. */
function authorOf({ preset, adaptations }: ModelCard): string {
  return `${adaptations.length > 0 ? 'personal ' : ''}${preset} model`;
}

function csvCells(
  frame: Frame,
  face: Prediction | undefined,
  pointCount: number,
  { status, author }: Provenance,
): (string | number | undefined)[] {
  const coordinates = byAxis(
    pointCount,
    (point, axis) => face && roundCoordinate(face.landmarks.points[2 * point + axis]!),
  );
  const start = [...frameCells(frame), face ? 1 : 0, roundConfidence(face?.confidence) ?? 0];
  return [...start, ...coordinates, face && status, face && author, face?.landmarks.hidden?.join(' ')];
}

async function trackInto(
  sink: Sink<TrackedFrame>,
  frames: AsyncIterable<Tracked<boolean>>,
  { card, source, skipped }: Reporting,
  context: Pick<JobContext, 'progress'>,
): Promise<Counts> {
  const counts = { frames: 0, found: 0 };
  const untrained = { frames: 0, yaw: 0 };
  let readable = 0;
  for await (const tracked of frames) {
    if ('fault' in tracked) {
      skipped.push(skippedFrame(tracked));
      await sink(tracked.frame, { faces: [], fault: tracked.fault });
    } else {
      readable++;
      const [face] = tracked.faces[0]!;
      if (face) counts.found++;
      if (face?.untrainedYaw !== undefined && untrained.frames++ === 0) untrained.yaw = face.untrainedYaw;
      const faces = tracked.faces[0]!.map((found) => inStoredPixels(tracked.frame.displaySize, found));
      await sink(tracked.frame, { faces, adaptedOn: tracked.note });
    }
    context.progress({ step: 'Tracking', done: ++counts.frames, total: totalOf(source) });
  }
  // A library is told of each frame's fault, so its run may end with none read.
  if (readable === 0 && source.kind === 'paths') throw nothingFound(source, 'readable images', skipped);
  const warning =
    untrained.frames > 0
      ? `${counted(untrained.frames, 'frame')} may be fitted badly. ${untrainedMessage(card, untrained.yaw)}`
      : undefined;
  return { ...counts, warning, skipped };
}
