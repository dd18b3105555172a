import { errorMetrics } from '../../../core/metrics/error-metrics.ts';
import { isFromPrediction, type FaceScorer, type ScoredFace } from '../../../core/metrics/face-scorer.ts';
import { PointErrorAccumulator } from '../../../core/metrics/point-errors.ts';
import { boundingBox, type Box, type Shape } from '../../../core/shapes/shape.ts';
import { landmarksIn } from '../../store/stored-faces.ts';
import type { ComparisonSpec, FrameEntry } from './comparison-spec.ts';

/** The chosen frames that were not scored, by reason. */
export const NOTHING_LEFT_OUT = {
  adaptedOn: 0,
  unlabelled: 0,
  /** Their picture changed after it was labelled. */
  changed: 0,
  /** They are labelled in a scheme that shares no points with the sources'. */
  otherScheme: 0,
  /** A model has seen them, or their subject. */
  seen: 0,
  /** Their label is mostly a run's own prediction. */
  fromPrediction: 0,
  /** Two people's labels of them are the same in every point. */
  unchanged: 0,
  /** Only some of the runs have them. */
  notShared: 0,
};
export type LeftOut = typeof NOTHING_LEFT_OUT;

const NO_COUNTS = {
  /** Labels without the points to normalise by. */
  unscored: 0,
  /** Frames whose label is mostly a run's own prediction, scored or not. */
  fromPrediction: 0,
  /** Faces on which two people have a point in exactly the same place, and those faces' points. */
  sharedStarts: 0,
  movedPoints: 0,
  unmovedPoints: 0,
};
export type BlockCounts = typeof NO_COUNTS;

/** The scores of a few hundred frames, which are valid until one of their entries changes. */
export interface ScoredBlock {
  entries: string;
  counts: BlockCounts;
  leftOut: LeftOut;
  /** For each face. */
  frames: number[];
  subjects: number[];
  sequences: (string | null)[];
  /** Around its label, to tell which of a frame's measured faces it is. */
  boxes: Box[];
  /** By face, then source, then metric. */
  errors: Float64Array;
  compared: Set<number>;
  points: PointErrorAccumulator;
  /** A few labels, to draw a typical face from. */
  examples: Shape[];
}

const EXAMPLE_SPACING = 32;

function countSharedStart(counts: BlockCounts, { points, unmoved }: ScoredFace): void {
  if (!unmoved) return;
  counts.sharedStarts++;
  counts.movedPoints += points.length;
  counts.unmovedPoints += unmoved;
}

export function scoreBlock(
  spec: ComparisonSpec,
  scorer: FaceScorer,
  entries: string,
  includeSeen: boolean,
): ScoredBlock {
  const errors: number[] = [];
  const block: Omit<ScoredBlock, 'errors'> = {
    entries,
    counts: { ...NO_COUNTS },
    leftOut: { ...NOTHING_LEFT_OUT },
    frames: [],
    subjects: [],
    sequences: [],
    boxes: [],
    compared: new Set(),
    points: new PointErrorAccumulator(spec.sources.length, scorer.scheme.pointCount),
    examples: [],
  };
  const add = (entry: FrameEntry): keyof LeftOut | undefined => {
    const [frameId, subjectId, sequence, adaptedOn, reference] = entry;
    if (adaptedOn) return 'adaptedOn';
    if (reference === 0) return 'changed';
    const [labels = [], ...found] = reference ? spec.faces(entry).map(landmarksIn) : [];
    if (labels.length === 0) return 'unlabelled';
    if (![labels, ...found].every((all) => all.every((one) => scorer.accepts(one)))) return 'otherScheme';
    const scored = scorer.score(labels, found);
    block.counts.unscored += labels.length - scored.length;
    const isSource = (source: number): boolean =>
      scored.some(({ label, fits, points }) => isFromPrediction(label, fits[source], points)) &&
      spec.mayHaveLabelled(source, entry);
    if (found.keys().some(isSource)) {
      block.counts.fromPrediction++;
      if (!includeSeen) return 'fromPrediction';
    }
    for (const face of scored) countSharedStart(block.counts, face);
    const faces = scored.filter(({ points }) => points.length > 0);
    if (faces.length === 0 && scored.length > 0) return 'unchanged';
    for (const { label, length, points, fits, scores } of faces) {
      if (block.frames.length % EXAMPLE_SPACING === 0 || block.frames.length < 8) block.examples.push(label);
      block.frames.push(frameId);
      block.subjects.push(subjectId ?? 0);
      block.sequences.push(sequence);
      block.boxes.push(boundingBox(label));
      for (const score of scores) for (const metric of errorMetrics) errors.push(score[metric]);
      if (block.compared.size < scorer.scheme.pointCount)
        for (const point of points) block.compared.add(point);
      if (fits.every((fit) => fit !== undefined)) block.points.add(label, fits, points, length);
    }
    return undefined;
  };
  for (const entry of JSON.parse(entries) as FrameEntry[]) {
    const reason = add(entry);
    if (reason) block.leftOut[reason]++;
  }
  return { ...block, errors: Float64Array.from(errors) };
}
