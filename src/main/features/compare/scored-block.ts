import { isFromPrediction, type FaceScorer, type ScoredFace } from '../../../core/metrics/face-scorer.ts';
import { errorMetrics } from '../../../core/metrics/error-metrics.ts';
import { PointErrorAccumulator } from '../../../core/metrics/point-errors.ts';
import type { Shape } from '../../../core/shapes/shape.ts';
import { landmarksIn } from '../../store/stored-faces.ts';
import type { ComparisonSpec, FrameEntry } from './comparison-spec.ts';

/** Chosen frames that were not scored. */
export interface LeftOut {
  adaptedOn: number;
  unlabelled: number;
  /** Their picture changed after it was labelled. */
  changed: number;
  /** Labelled in a scheme that shares no points with the sources'. */
  otherScheme: number;
  /** A model has seen them, or their subject. */
  seen: number;
  /** Their label is mostly a run's own prediction. */
  fromPrediction: number;
  /** Two people's labels that are the same in every point. */
  unchanged: number;
  /** Only some of the runs have them. */
  notShared: number;
}

export function nothingLeftOut(): LeftOut {
  return {
    adaptedOn: 0,
    unlabelled: 0,
    changed: 0,
    otherScheme: 0,
    seen: 0,
    fromPrediction: 0,
    unchanged: 0,
    notShared: 0,
  };
}

interface Counts {
  /** Labels without the points to normalise by. */
  unscored: number;
  /** Frames whose label is mostly a run's own prediction, scored or not. */
  fromPrediction: number;
  /** Faces on which two people have a point in exactly the same place, and those faces' points. */
  sharedStarts: number;
  movedPoints: number;
  unmovedPoints: number;
}
export type BlockCount = keyof Counts;

/** The scores of a few hundred frames, which stand until one of their entries changes. */
export interface ScoredBlock extends Counts {
  entries: string;
  leftOut: LeftOut;
  /** For each face. */
  frames: number[];
  subjects: number[];
  sequences: (string | null)[];
  /** By face, then source, then metric. */
  errors: Float64Array;
  compared: Set<number>;
  points: PointErrorAccumulator;
  /** A few labels, to draw a typical face from. */
  examples: Shape[];
}

const EXAMPLE_SPACING = 32;

function countSharedStart(counts: Counts, { points, unmoved }: ScoredFace): void {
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
    leftOut: nothingLeftOut(),
    unscored: 0,
    fromPrediction: 0,
    sharedStarts: 0,
    movedPoints: 0,
    unmovedPoints: 0,
    frames: [],
    subjects: [],
    sequences: [],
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
    block.unscored += labels.length - scored.length;
    const isSource = (source: number): boolean =>
      scored.some(({ label, fits, points }) => isFromPrediction(label, fits[source], points)) &&
      spec.mayHaveLabelled(source, entry);
    if (found.keys().some(isSource)) {
      block.fromPrediction++;
      if (!includeSeen) return 'fromPrediction';
    }
    for (const face of scored) countSharedStart(block, face);
    const faces = scored.filter(({ points }) => points.length > 0);
    if (faces.length === 0 && scored.length > 0) return 'unchanged';
    for (const { label, length, points, fits, scores } of faces) {
      if (block.frames.length % EXAMPLE_SPACING === 0 || block.frames.length < 8) block.examples.push(label);
      block.frames.push(frameId);
      block.subjects.push(subjectId ?? 0);
      block.sequences.push(sequence);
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
