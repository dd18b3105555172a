import type { MeasureRow } from '../../../contracts/measure-jobs.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { faceAt, type MeasuredFace } from '../../../core/measures/interface/measured-face.ts';
import type { MethodRef } from '../../../core/measures/registry.ts';
import { boundsOf } from '../../../core/records/frame.ts';
import { crashingFiles } from '../../jobs/crashing-files.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { jobFrames, joinedFrame, requireFrames, eachFrameRow } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { notEstimated, storeMeasurement, withMeasurements } from '../../store/measures.ts';
import { peopleFinder } from '../../store/people.ts';
import { selectIds } from '../../store/selection.ts';
import { unfinishedImportNotes } from '../export/export.ts';
import { numbered, storedFaces } from '../people/sightings.ts';
import { checkSources, recordFault } from '../sources/sources.ts';

const MEASURED = 'JOIN measurements ON frame_id = frames.id AND measure = ? AND method = ?';

export interface MeasureCounts {
  frames: number;
  /** Frames that the method has looked at, and those of them in which it found a face. */
  estimated: number;
  found: number;
}

export interface MeasureReport extends MeasureCounts, SkippedReport {
  /** Frames that an earlier job had estimated. */
  kept: number;
}

async function countMeasured(
  library: Library,
  ids: readonly number[],
  { measure, method }: MethodRef,
): Promise<MeasureCounts> {
  const counts = { frames: ids.length, estimated: 0, found: 0 };
  const query = { columns: `face_values != '[]'`, rest: `CROSS ${MEASURED}`, params: [measure, method] };
  await eachFrameRow<[found: number]>(library, ids, query, (_, found) => {
    counts.estimated++;
    counts.found += found;
  });
  return counts;
}

/** A video that is partly done starts over, since its later frames would otherwise number its people anew. */
async function framesLeft(
  library: Library,
  ids: readonly number[],
  { measure, method, faces, again }: Omit<TaskRequest<'measure'>, 'filter'>,
  { jobId, signal }: TaskContext,
): Promise<{ left: number[]; kept: number }> {
  const query = {
    columns: `job_id, all_faces, fault IS NULL, iif(video_frame >= 0, dataset_id || ' ' || name, NULL)`,
    rest: `LEFT ${MEASURED}`,
    params: [measure, method],
    signal,
  };
  type Row = [madeBy: number | null, allFaces: number | null, isSound: number, video: string | null];
  const isLeft = (...[madeBy, allFaces]: Row): boolean =>
    madeBy !== jobId && (madeBy === null || Boolean(again) || (faces === 'all' && !allFaces));
  const unfinished = new Set<string | null>();
  await eachFrameRow<Row>(library, ids, query, (_, ...row) => {
    const [, , isSound, video] = row;
    if (video !== null && isSound && isLeft(...row)) unfinished.add(video);
  });
  const left: number[] = [];
  let kept = 0;
  await eachFrameRow<Row>(library, ids, query, (index, ...row) => {
    const [madeBy, , , video] = row;
    if (isLeft(...row) || unfinished.has(video)) left.push(ids[index]!);
    else if (madeBy !== jobId) kept++;
  });
  return { left, kept };
}

/** Stores estimates as they come, so that a job which is resumed or repeated does only what is left. */
export async function measureFrames(
  library: Library,
  { filter, again, ...options }: TaskRequest<'measure'>,
  context: TaskContext,
): Promise<MeasureReport> {
  const { jobId } = context;
  const ids = requireFrames(library, filter);
  // A picture that has changed loses its estimates here.
  await checkSources(library, ids, context);
  const { left, kept } = await framesLeft(library, ids, { ...options, again }, context);
  const onRows = (rows: MeasureRow[]): Promise<void> =>
    library.writeEach(rows, ({ id, faces, fault }) => {
      recordFault(library, id!, fault ?? null);
      if (faces) storeMeasurement(library, id!, { ...options, jobId }, faces);
    });
  const { source, input } = jobFrames(library, left, () => null);
  const { skipped } = left.length
    ? await runJob('measure', { source, options }, { ...context, input, onRows })
    : { skipped: [] };
  return {
    ...(await countMeasured(library, ids, options)),
    kept,
    ...skippedReport([...crashingFiles(library, left), ...skipped]),
  };
}

/** A measure numbers people on its own, so each head takes the lane of the stored face in its place. */
function laneApplier(library: Library): (frameId: number, faces: MeasuredFace[]) => MeasuredFace[] {
  const peopleIn = peopleFinder(library);
  return (frameId, faces) => {
    const frame = joinedFrame(library, frameId);
    const known = frame && frame.video_frame >= 0 ? numbered(storedFaces(library, frameId)) : [];
    if (known.length === 0) return faces;
    const heads = known.map((face) => faceAt(faces, boundsOf(face)!));
    const people = peopleIn(frame!, known);
    return faces.flatMap((face) => {
      const person = people[heads.indexOf(face)];
      return person?.ignored ? [] : { ...face, id: person?.faceId };
    });
  };
}

/** Frames that were never estimated would pass for failures, so they have no row in the table. */
export async function exportMeasure(
  library: Library,
  { filter, out, overwrite, ...options }: TaskRequest<'measureExport'>,
  context: TaskContext,
): Promise<MeasureCounts & { notes?: string[] }> {
  const ids = requireFrames(library, filter);
  const counts = await countMeasured(library, ids, options);
  if (counts.estimated === 0) throw notEstimated(options);
  // A picture that cannot be read has a row, as it has when the command reads files.
  const wanted = [
    { measures: { [options.measure]: { method: options.method } } },
    { broken: true },
    { missing: true },
  ];
  const answered = new Set(wanted.flatMap((one) => selectIds(library, { ...one, excluded: 'show' })));
  const listed = ids.filter((id) => answered.has(id));
  const frames = jobFrames(library, listed, () => null, { exported: { subjectOf: () => null } });
  const inLanes = laneApplier(library);
  const input = Iterator.from(withMeasurements(library, frames.input, [options])).map((batch) =>
    library.read(() =>
      batch.map((frame) => ({
        ...frame,
        measurements: frame.measurements.map((one) => ({ ...one, faces: inLanes(frame.id!, one.faces) })),
      })),
    ),
  );
  const params = { source: frames.source, options, out: { path: out, overwrite } };
  await runJob('exportMeasure', params, { ...context, input });
  return { ...counts, notes: await unfinishedImportNotes(library, filter, context) };
}
