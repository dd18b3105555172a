import { FAILURE_NME } from '../metrics/scoreboard.ts';

/** Below and above these, one error is as good or as bad as another. */
const LEAST_ERROR = 0.02;
const MOST_ERROR = 0.32;

/** What the judge learns to predict: the error's logarithm, 0 where a fit starts to count as failed. */
export function judgeTarget(error: number): number {
  return Math.log(Math.max(LEAST_ERROR, Math.min(MOST_ERROR, error)) / FAILURE_NME);
}

/** 0.5 at that threshold. It ranks fits, but is not calibrated as a probability. */
export function confidenceOf(judgement: number): number {
  return 1 / (1 + Math.exp(4 * judgement));
}
