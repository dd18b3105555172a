import { median } from '../linalg/median.ts';
import type { Model } from '../sdm/model.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { Examiner, type Examined } from './examiner.ts';
import { SUSPECT_SCORE } from './finding.ts';
import { Habit } from './habit.ts';
import { FACE_CONFIDENCE, type Sighting } from './second-opinion.ts';

/** More labels than this, drawn from the whole dataset, teach no more. */
export const SAMPLE_SIZE = 1000;
/** No label is judged by a habit that it helped to shape, or a fault would excuse itself. */
const FOLDS = 4;
const ROUNDS = 2;
/** However loosely a dataset is labelled, this share of its labels teaches. */
const LEAST_TRUSTED = 0.6;
/** Mild strays teach too: some points often wander, and without them those would look steadier than they are. */
const STRAY_ALLOWANCE = 2;

/** A sighting, with a number that tells its fold. */
export type Numbered = Sighting & { number: number };

/** Learns one scheme's habit from a sample of its labels, some of them wrong, and examines any label by it. */
export class Auditor {
  private examiners: Examiner[];

  constructor(model: Pick<Model, 'card' | 'meanShape'>, scheme: Scheme, sample: readonly Numbered[]) {
    const mapping =
      pointMapping(schemeById(model.card.scheme), scheme) ?? span(1, scheme.pointCount).fill(-1);
    const seen = sample.filter(({ confidence }) => confidence >= FACE_CONFIDENCE);
    const usualError = median(sample.map(({ error }) => error));
    const outside = (fold: number, among: Numbered[]): Numbered[] =>
      among.filter(({ number }) => number % FOLDS !== fold);
    const habits = span(0, FOLDS - 1).map((fold) => new Habit(outside(fold, seen), mapping, model.meanShape));
    let precisions = habits.map((habit) => habit.spread([]));
    const examiners = (): Examiner[] =>
      habits.map((habit, fold) => new Examiner(scheme, habit, precisions[fold]!, usualError));
    this.examiners = examiners();
    for (let round = 0; round < ROUNDS; round++) {
      const sound = this.soundOnes(seen);
      precisions = habits.map((habit, fold) => habit.spread(outside(fold, sound), precisions[fold]));
      this.examiners = examiners();
    }
  }

  examine(sighting: Numbered): Examined | undefined {
    return this.examiners[sighting.number % FOLDS]!.examine(sighting);
  }

  private soundOnes(sightings: readonly Numbered[]): Numbered[] {
    const scores = Float64Array.from(sightings, (sighting) => {
      const { score = Infinity, fault } = this.examine(sighting) ?? {};
      return fault === 'stray' ? score / STRAY_ALLOWANCE : score;
    });
    const limit = Math.max(
      SUSPECT_SCORE,
      scores.toSorted()[Math.floor(LEAST_TRUSTED * (scores.length - 1))]!,
    );
    return sightings.filter((_, i) => scores[i]! <= limit);
  }
}
