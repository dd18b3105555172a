// Calibrates the confidence estimator on held-out faces. Logistic regression (Platt scaling) maps a score to the
// probability of success, and gamma regression with a log link maps it to the expected error.
import { median } from '../../../linalg/median.ts';
import { FAILURE_NME } from '../../../metrics/scores.ts';
import { clamp } from '../../../numbers.ts';
import { Random } from '../../../random.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { confidenceOf, expectedError } from '../fit/confidence-estimator.ts';
import type { Calibration, ConfidenceData, Line } from '../fit/model.ts';

const HELD_OUT_SHARE = 0.2;
/** This many faces are enough for the few parameters of a calibration. */
const MAX_HELD_OUT = 400;

/**
 * Orders the faces so that the last `heldOut` form a validation set. It holds whole subjects, unless there is
 * only one. A face of no known subject counts as a subject of its own.
 */
export function holdOut(
  subjects: readonly (string | undefined)[],
  seed: number,
): { order: number[]; heldOut: number } {
  const faces = [...subjects.keys()];
  const wanted = Math.min(MAX_HELD_OUT, Math.ceil(HELD_OUT_SHARE * faces.length));
  const choose = (groups: number[][]): Set<number> => {
    const chosen = new Set<number>();
    for (const group of new Random(seed).shuffled(groups)) {
      if (chosen.size >= wanted) break;
      if (2 * (chosen.size + group.length) <= faces.length) for (const face of group) chosen.add(face);
    }
    return chosen;
  };
  const bySubject = choose([...Map.groupBy(faces, (face) => subjects[face] ?? face).values()]);
  const chosen = bySubject.size > 0 ? bySubject : choose(faces.map((face) => [face]));
  return { order: [...faces.filter((face) => !chosen.has(face)), ...chosen], heldOut: chosen.size };
}

/** Below and above these, one error is as good or as bad as another. */
const MIN_ERROR = 0.0125;
const MAX_ERROR = 0.45;

/** The score to predict is the error's logarithm, which is 0 where a fit starts to count as failed. */
export function scoreTarget(error: number): number {
  return Math.log(clamp(error, MIN_ERROR, MAX_ERROR) / FAILURE_NME);
}

/** This is the prior, which takes a score to be exactly the logarithm that it was trained to predict. */
export const UNCALIBRATED: Calibration = { odds: { offset: 0, slope: -4 }, error: { offset: 0, slope: 1 } };

/** Trials on one face are correlated, so together they count as this many independent ones. */
const EFFECTIVE_TRIALS_PER_FACE = 4;
const NEWTON_STEPS = 12;
/** Newton's method would overshoot when it starts far from the optimum. */
const MAX_STEP = 1;

/** A score of the confidence estimator, and the true error of that fit. */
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
  Math.min(error, MAX_ERROR) / expectedError(line, score, FAILURE_NME) - 1,
  1,
];

/** The MAP line under a unit normal prior around `prior`. The outcomes have a total weight of `evidence`. */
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

/** The outcomes come from `faces` held-out faces. The fewer those are, the less the result departs from `UNCALIBRATED`. */
export function calibrate(outcomes: readonly Outcome[], faces: number): Calibration {
  const evidence = EFFECTIVE_TRIALS_PER_FACE * faces;
  // The size of the error after a hopeless start says nothing about that of other fits.
  const fair = outcomes.filter(({ isFair }) => isFair);
  return {
    odds: fitLine(outcomes, bernoulli, UNCALIBRATED.odds, evidence),
    error: fitLine(fair, gamma, UNCALIBRATED.error, evidence),
  };
}

/** The result of one trial on a held-out face. */
export interface ScoredTrial {
  index: number;
  face: Outcome;
  points: Outcome[];
  /** It is given for a fair trial, if the model refits unsure faces. */
  drift?: number;
  /** (2p): the step from the fit to the label. It is given for a usual trial that did not fail. */
  residual?: Shape;
}

export function calibrateConfidence(
  trials: readonly ScoredTrial[],
  faces: number,
  below: number | undefined,
): Pick<ConfidenceData, 'calibration' | 'refit'> {
  const over = (outcomes: (trial: ScoredTrial) => Outcome | Outcome[]): Calibration =>
    calibrate(trials.flatMap(outcomes), faces);
  const face = over((trial) => trial.face);
  const calibration = { face, point: over((trial) => trial.points) };
  if (below === undefined) return { calibration };
  const unsure = trials.filter((trial) => confidenceOf(face.odds, trial.face.score) < below);
  const drifts = unsure.flatMap(({ drift }) => drift ?? []);
  return { calibration, refit: { below, drift: median(drifts) || 0 } };
}
