import { FAILURE_NME } from '../../../metrics/scores.ts';

/** Below and above these, one error is as good or as bad as another. */
const MIN_ERROR = 0.0125;
export const MAX_ERROR = 0.45;

/** What the judge learns to predict: the error's logarithm, 0 where a fit starts to count as failed. */
export function scoreTarget(error: number): number {
  return Math.log(Math.max(MIN_ERROR, Math.min(MAX_ERROR, error)) / FAILURE_NME);
}

/** Both chosen on held-out faces. Drifts far below the first, in face units, are all alike. */
const SLIGHT_DRIFT = 0.005;
const DRIFT_WEIGHT = 0.4;

/** What to add to the score of a face that another repeat would move by `drift`, where unsure fits move by `usual`. */
export function driftPenalty(drift: number, usual: number): number {
  return DRIFT_WEIGHT * Math.log((drift + SLIGHT_DRIFT) / (usual + SLIGHT_DRIFT));
}

export interface Line {
  offset: number;
  slope: number;
}

/** What a score of the judge meant on faces that neither it nor the stages had seen. */
export interface Calibration {
  /** The log odds of an error within 8 %. */
  odds: Line;
  /** The logarithm of the mean error, over 8 %. */
  error: Line;
}

export function confidenceOf({ offset, slope }: Line, score: number): number {
  return 1 / (1 + Math.exp(-offset - slope * score));
}

export function expectedError({ offset, slope }: Line, score: number): number {
  return FAILURE_NME * Math.exp(offset + slope * score);
}
