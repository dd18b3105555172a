import { median } from '../../../linalg/median.ts';
import { FAILURE_NME } from '../../../metrics/scores.ts';
import {
  confidenceOf,
  expectedError,
  MAX_ERROR,
  type Calibration,
  type Line,
} from '../fit/confidence-calibration.ts';
import type { ConfidenceData } from '../fit/model.ts';
import type { Shape } from '../../../shapes/shape.ts';

/** The scores taken at their word. */
export const UNCALIBRATED: Calibration = { odds: { offset: 0, slope: -4 }, error: { offset: 0, slope: 1 } };

/** Trials on one face are much alike: together they count as this many independent ones. */
const EFFECTIVE_TRIALS_PER_FACE = 4;
const NEWTON_STEPS = 12;
/** Newton's method overshoots from afar. */
const MAX_STEP = 1;

/** A score of the judge, and the error that it stood for. */
export interface Outcome {
  score: number;
  error: number;
  /** Whether the fit had a fair start on a real face. */
  isFair: boolean;
}

/** The log likelihood's derivative by the line's value, and its expected curvature. */
type Likelihood = (line: Line, outcome: Outcome) => [number, number];

const bernoulli: Likelihood = (line, { score, error }) => {
  const chance = confidenceOf(line, score);
  return [+(error <= FAILURE_NME) - chance, chance * (1 - chance)];
};

const gamma: Likelihood = (line, { score, error }) => [
  Math.min(error, MAX_ERROR) / expectedError(line, score) - 1,
  1,
];

/** The likeliest line, under a unit normal prior around `prior`. The outcomes weigh `evidence` in all. */
function fitLine(outcomes: readonly Outcome[], likelihood: Likelihood, prior: Line, evidence: number): Line {
  const line = { ...prior };
  const weight = evidence / outcomes.length;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    let [byOffset, bySlope] = [prior.offset - line.offset, prior.slope - line.slope];
    let [ones, scores, squares] = [1, 0, 1];
    for (const outcome of outcomes) {
      const [derivative, curvature] = likelihood(line, outcome);
      byOffset += weight * derivative;
      bySlope += weight * derivative * outcome.score;
      ones += weight * curvature;
      scores += weight * curvature * outcome.score;
      squares += weight * curvature * outcome.score ** 2;
    }
    const determinant = ones * squares - scores ** 2;
    const offset = (squares * byOffset - scores * bySlope) / determinant;
    const slope = (ones * bySlope - scores * byOffset) / determinant;
    const share = Math.min(1, MAX_STEP / Math.hypot(offset, slope));
    line.offset += share * offset;
    line.slope += share * slope;
  }
  return line;
}

/** From trials on `faces` held-out faces. The fewer they are, the less the result departs from `UNCALIBRATED`. */
export function calibrate(outcomes: readonly Outcome[], faces: number): Calibration {
  const evidence = EFFECTIVE_TRIALS_PER_FACE * faces;
  // The size of a hopeless fit's error says nothing about the others'.
  const fair = outcomes.filter(({ isFair }) => isFair);
  return {
    odds: fitLine(outcomes, bernoulli, UNCALIBRATED.odds, evidence),
    error: fitLine(fair, gamma, UNCALIBRATED.error, evidence),
  };
}

/** What came of one trial on a held-out face. */
export interface ScoredTrial {
  index: number;
  face: Outcome;
  points: Outcome[];
  /** Given for a fair trial, if the model reviews its fits. */
  drift?: number;
  /** Given for a usual trial that did not fail: the step from the fit to the label. */
  residual?: Shape;
}

export function calibrateConfidence(
  trials: readonly ScoredTrial[],
  faces: number,
  below: number | undefined,
): Pick<ConfidenceData, 'calibration' | 'review'> {
  const face = calibrate(
    trials.map((trial) => trial.face),
    faces,
  );
  const calibration = {
    face,
    point: calibrate(
      trials.flatMap(({ points }) => points),
      faces,
    ),
  };
  if (below === undefined) return { calibration };
  const unsure = trials.filter((trial) => confidenceOf(face.odds, trial.face.score) < below);
  const drifts = unsure.flatMap(({ drift }) => drift ?? []);
  return { calibration, review: { below, drift: median(drifts) || 0 } };
}
