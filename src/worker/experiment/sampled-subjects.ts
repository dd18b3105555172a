import { basename, dirname } from 'node:path';
import type { ExperimentParams, PlacedFrame } from '../../contracts/experiment.ts';
import type { FrameSource } from '../../contracts/job.ts';
import { InputError } from '../../core/errors.ts';
import { SubjectSample } from '../../core/experiment/sampling.ts';
import { normaliserOf } from '../../core/metrics/face-error.ts';
import { landmarksOf, type Frame, type Skipped } from '../../core/records/frame.ts';
import type { Seen } from '../../core/seen/seen-data.ts';
import { normalisingLength } from '../../core/shapes/normalising-length.ts';
import type { Scheme } from '../../core/shapes/scheme.ts';
import { converterTo } from '../../core/shapes/schemes.ts';
import type { Box, Shape } from '../../core/shapes/shape.ts';
import { statOf } from '../../files/paths.ts';
import { readBoxes } from '../../formats/labels/boxes.ts';
import { mediaName } from '../../formats/media/media-fault.ts';
import { framesOf, totalOf } from '../frames.ts';
import type { JobContext } from '../job-context.ts';
import { subjectSeen, type SeenLookup } from './seen-subjects.ts';

/** The sample's labels are all that is held for every subject at once. */
const MAX_SAMPLED = 1_000_000;

export type ExperimentContext = JobContext<never, PlacedFrame>;

export interface SampledFrame extends Pick<PlacedFrame, 'media' | 'subject' | 'seen'> {
  /** Its place in the input, which is the cheap order to decode a video in. */
  position: number;
  label: Shape;
  boxes: Box[];
}

export interface SampledSubject {
  /** It is unique within the experiment. */
  name: string;
  /** The subject's name in its frames, if they have one. */
  given: string | undefined;
  /** How the model or its teacher knows them, as far as that shows without reading a picture. */
  seen: Seen | undefined;
  /** In random order. */
  frames: SampledFrame[];
}

async function* placedFrames(
  source: FrameSource,
  context: ExperimentContext,
  skipped: Skipped[],
): AsyncGenerator<PlacedFrame> {
  if (source.kind === 'input') return yield* context.input();
  for (const path of source.paths) {
    const place = statOf(path)?.isDirectory() ? path : dirname(path);
    for await (const frame of framesOf({ ...source, paths: [path] }, context, skipped))
      yield { ...frame, place };
  }
}

/** Gives a frame's largest label in `scheme`, or why it has none that can be scored. */
function subjectLabelReader(scheme: Scheme): (frame: Frame) => Shape | string {
  const convert = converterTo(scheme);
  const size = (label: Shape): number => normalisingLength(label, scheme);
  return (frame) => {
    const own = landmarksOf(frame);
    const labels = own.flatMap((label) => convert(label.points, label.scheme) ?? []);
    if (labels.length === 0)
      return `Wrong point count: its label (${own[0]!.scheme}) does not map to the model's ${scheme.id}.`;
    const [largest] = labels.filter((label) => size(label) > 0).sort((a, b) => size(b) - size(a));
    return largest ?? `Its label lacks the ${normaliserOf(scheme)}, which errors are scaled by.`;
  };
}

/** Reads every label and no picture, and draws each subject's frames. */
export async function sampleSubjects(
  { source, boxes, options }: ExperimentParams,
  scheme: Scheme,
  seenOf: SeenLookup,
  context: ExperimentContext,
  skipped: Skipped[],
): Promise<SampledSubject[]> {
  const labelOf = subjectLabelReader(scheme);
  const boxesOf = boxes === undefined ? () => [] : readBoxes(boxes);
  const subjects = new Map<
    string,
    { first: PlacedFrame; sample: SubjectSample<SampledFrame>; seen?: Seen }
  >();
  let position = 0;
  let sampled = 0;
  for await (const frame of placedFrames(source, context, skipped)) {
    context.progress({ step: 'Reading labels', done: ++position, total: totalOf(source) });
    const { media, place, subject, sequence } = frame;
    const key = JSON.stringify([place, subject]);
    if (!subjects.has(key))
      subjects.set(key, { first: frame, sample: new SubjectSample(options.frames, options.seed) });
    const own = subjects.get(key)!;
    own.seen = subjectSeen(own.seen, seenOf(frame));
    if (landmarksOf(frame).length === 0) continue;
    const label = labelOf(frame);
    if (typeof label === 'string') skipped.push({ file: mediaName(media), reason: label });
    else {
      // No folder is part of the name, so that data which moves, or enters a library, gives the same sample.
      const name = JSON.stringify([subject, sequence, basename(media.path), media.entry, media.frame]);
      const item = { media, subject, seen: frame.seen, position, label, boxes: boxesOf(frame) };
      if (own.sample.offer(item, sequence, name) && ++sampled > MAX_SAMPLED)
        throw new InputError(
          `An experiment samples at most ${MAX_SAMPLED} frames. Draw fewer from each sequence.`,
        );
    }
  }
  const shortName = ({ subject, place }: PlacedFrame): string => subject ?? basename(place);
  const namesakes = Map.groupBy(subjects.values(), ({ first }) => shortName(first));
  return [...namesakes].flatMap(([name, group]) =>
    group.map(({ first, sample, seen }) => ({
      name: group.length > 1 ? `${name} in ${first.place}` : name,
      given: first.subject,
      seen,
      frames: sample.drawn(),
    })),
  );
}
