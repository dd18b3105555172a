import type { FaceScorer } from '../../../core/metrics/face-scorer.ts';
import { measures } from '../../../core/metrics/measures.ts';
import { PointTally } from '../../../core/metrics/point-tally.ts';
import type { Shape } from '../../../core/shapes/shape.ts';
import { landmarksIn } from '../stored-faces.ts';
import type { Contest, Entry } from './contest.ts';

/** Frames that all contenders have, but that were not scored. */
export interface LeftOut {
  adaptedOn: number;
  unlabelled: number;
  /** Labelled in a scheme that shares no points with the contenders'. */
  otherScheme: number;
}

/** The scores of a few hundred frames, which stand until one of their entries changes. */
export interface ScoredBlock {
  entries: string;
  leftOut: LeftOut;
  /** Labels without the points to normalise by. */
  unscored: number;
  /** For each face. */
  frames: number[];
  subjects: number[];
  sequences: (string | null)[];
  /** By face, then contender, then measure. */
  errors: Float64Array;
  compared: Set<number>;
  points: PointTally;
  /** A few labels, to draw a typical face from. */
  examples: Shape[];
}

const EXAMPLE_SPACING = 32;

export function scoreBlock(contest: Contest, scorer: FaceScorer, entries: string): ScoredBlock {
  const errors: number[] = [];
  const block: Omit<ScoredBlock, 'errors'> = {
    entries,
    leftOut: { adaptedOn: 0, unlabelled: 0, otherScheme: 0 },
    unscored: 0,
    frames: [],
    subjects: [],
    sequences: [],
    compared: new Set(),
    points: new PointTally(contest.contenders.length, scorer.scheme.pointCount),
    examples: [],
  };
  const add = (entry: Entry): keyof LeftOut | undefined => {
    const [frameId, subjectId, sequence, adaptedOn, reference] = entry;
    if (adaptedOn) return 'adaptedOn';
    const [labels = [], ...found] = reference ? contest.faces(entry).map(landmarksIn) : [];
    if (labels.length === 0) return 'unlabelled';
    if (![labels, ...found].every((all) => all.every((one) => scorer.accepts(one)))) return 'otherScheme';
    const faces = scorer.score(labels, found);
    block.unscored += labels.length - faces.length;
    for (const { label, length, points, fits, scores } of faces) {
      if (block.frames.length % EXAMPLE_SPACING === 0 || block.frames.length < 8) block.examples.push(label);
      block.frames.push(frameId);
      block.subjects.push(subjectId ?? 0);
      block.sequences.push(sequence);
      for (const score of scores) for (const measure of measures) errors.push(score[measure]);
      if (block.compared.size < scorer.scheme.pointCount)
        for (const point of points) block.compared.add(point);
      if (fits.every((fit) => fit !== undefined)) block.points.add(label, fits, points, length);
    }
    return undefined;
  };
  for (const entry of JSON.parse(entries) as Entry[]) {
    const reason = add(entry);
    if (reason) block.leftOut[reason]++;
  }
  return { ...block, errors: Float64Array.from(errors) };
}
