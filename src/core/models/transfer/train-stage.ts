// Trains one patch stage. Each patch has a ridge regression that votes on the steps of the points near it. How much
// the votes count is learnt from faces that the regressions did not see, so a stage that knows nothing does nothing.
import { CholeskyDecomposition, Matrix as SmallMatrix } from 'ml-matrix';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import {
  copyOf,
  entries,
  product,
  rowOf,
  rowRange,
  transposed,
  zeroMatrix,
  block,
  type Matrix,
} from '../../linalg/matrix.ts';
import { FEATURE_SCALE } from '../../linalg/normal-equations.ts';
import { quantise } from '../../linalg/quantised.ts';
import { solveRidge } from '../../linalg/ridge.ts';
import { sum } from '../../numbers.ts';
import type { Random } from '../../random.ts';
import { compose, similarity } from '../../shapes/affine.ts';
import { nearestPoints, type RegressedShape } from '../../shapes/point-regression.ts';
import { span } from '../../shapes/scheme.ts';
import { distance, pointAt, type Shape } from '../../shapes/shape.ts';
import { stepTo, takeStep } from '../sdm/fit/cascade.ts';
import { PATCH_LENGTH, type PatchStageData } from './model.ts';
import { PatchReader } from './predictor.ts';

const MOVED_POINTS = 24;
/** Votes are averaged over each of these distances, in face units, and the averages are then weighed. */
const REACHES = [0.01, 0.1, 0.3];
/** λ for each sample of one face. */
const RIDGE = 1;
/** The standard deviations of a perturbed start: the share of a trial's errors, each point's place in face units, the roll, and the logarithm of the size. */
const JITTER = { errors: 0.7, point: 0.008, turn: 0.05, zoom: 0.05 };
/** Each point's weights are drawn toward those of all points, as if by this many examples. */
const POOLED_EXAMPLES = 60;
/** Cross-validation on a few faces is optimistic, so the weights are drawn toward zero as if by this many examples. */
const DOUBTED_EXAMPLES = 12;
/** It keeps the weights from cancelling each other. */
const WEIGHT_RIDGE = 0.01;
/** The most bytes of features to hold, which limits the samples of a large scheme. */
const MAX_BYTES = 300e6;

/** An example, and where the model so far leaves it when it has not learnt from its fold. */
export interface Trial extends RegressedShape {
  label: Shape;
  fold: number;
  picture(): WarpedImage;
}

/** The samples of each trial lie together. */
interface Samples {
  perTrial: number;
  features: Int8Array[];
  steps: Shape[];
}

/**
 * Displaces each label by the errors of random trials. A trial's own start is never a sample, because it was computed
 * from the other folds' labels, and would leak them.
 */
function drawSamples(
  reader: PatchReader,
  trials: readonly Trial[],
  perTrial: number,
  random: Random,
): Samples & { atTrials: Int8Array[] } {
  const errors = trials.map((trial) => stepTo(trial.label, trial));
  const samples: Samples = { perTrial, features: [], steps: [] };
  const atTrials = trials.map((trial) => {
    const picture = trial.picture();
    for (let sample = 0; sample < perTrial; sample++) {
      const turned = similarity(Math.exp(JITTER.zoom * random.normal()), JITTER.turn * random.normal());
      const fit = { shape: trial.label.slice(), frame: compose(trial.frame, turned) };
      const gain = JITTER.errors * random.normal();
      takeStep(
        fit,
        errors[random.below(errors.length)]!.map(
          (error) => gain * error + random.within(Math.sqrt(3) * JITTER.point),
        ),
      );
      samples.features.push(reader.read(picture, fit).slice());
      samples.steps.push(stepTo(trial.label, fit));
    }
    return reader.read(picture, trial).slice();
  });
  return { ...samples, atTrials };
}

/** One patch's regression on all trials, with the bias last in each row, and its cross-validated votes on each trial. */
function regressPatch(
  kernels: Kernels,
  { perTrial, features, steps, atTrials }: ReturnType<typeof drawSamples>,
  trials: readonly Trial[],
  patch: number,
  moved: readonly number[],
): { weights: Float32Array; votes: Float32Array[] } {
  using _ = kernels.heap.scope();
  const [inputs, outputs] = [PATCH_LENGTH + 1, 2 * moved.length];
  const data = zeroMatrix(kernels, features.length + atTrials.length, inputs + outputs);
  const values = entries(kernels, data);
  [...features, ...atTrials].forEach((all, sample) => {
    let at = sample * data.columns;
    for (let i = patch * PATCH_LENGTH; i < (patch + 1) * PATCH_LENGTH; i++)
      values[at++] = all[i]! / FEATURE_SCALE;
    values[at++] = 1;
    for (const point of sample < steps.length ? moved : []) {
      values[at++] = steps[sample]![2 * point]!;
      values[at++] = steps[sample]![2 * point + 1]!;
    }
  });
  const inputsOf = (rows: Matrix): Matrix => block(rows, 0, 0, rows.rows, inputs);
  const momentsOf = (rows: Matrix): Matrix => product(kernels, transposed(rows), inputsOf(rows));
  const solve = (moments: Matrix): Matrix =>
    solveRidge(
      kernels,
      { d: rowRange(moments, 0, inputs), c: rowRange(moments, inputs, outputs) },
      RIDGE * perTrial,
    );
  const folds = [...Map.groupBy(trials.keys(), (trial) => trials[trial]!.fold).values()].map((own) => {
    const rows = rowRange(data, own[0]! * perTrial, own.length * perTrial);
    return {
      starts: rowRange(data, features.length + own[0]!, own.length),
      moments: entries(kernels, momentsOf(rows)),
    };
  });
  const total = zeroMatrix(kernels, data.columns, inputs);
  const add = (target: Matrix, moments: Float32Array, sign: number): Matrix => {
    const sums = entries(kernels, target);
    for (let i = 0; i < sums.length; i++) sums[i]! += sign * moments[i]!;
    return target;
  };
  for (const { moments } of folds) add(total, moments, 1);
  const votes = folds.flatMap(({ starts, moments }) => {
    const own = product(
      kernels,
      inputsOf(starts),
      transposed(solve(add(copyOf(kernels, total), moments, -1))),
    );
    return span(0, own.rows - 1).map((row) => rowOf(kernels, own, row).slice());
  });
  return { weights: entries(kernels, solve(total)).slice(), votes };
}

/** For each point, the weight of each reach's average. Large errors count less, as NME is a mean of distances. */
function weighReaches(averages: readonly Shape[][], targets: readonly Shape[]): number[][] {
  const count = REACHES.length;
  const sums = span(0, targets[0]!.length / 2 - 1).map((point) => {
    const [d, c] = [new SmallMatrix(count, count), new SmallMatrix(count, 1)];
    targets.forEach((target, trial) => {
      const weight = 1 / (0.02 + Math.hypot(target[2 * point]!, target[2 * point + 1]!));
      for (const i of [2 * point, 2 * point + 1]) {
        averages[trial]!.forEach((row, a) => {
          c.set(a, 0, c.get(a, 0) + weight * row[i]! * target[i]!);
          averages[trial]!.forEach((column, b) => d.set(a, b, d.get(a, b) + weight * (row[i]! * column[i]!)));
        });
      }
    });
    return { d, c };
  });
  const pooled = (part: 'c' | 'd'): SmallMatrix =>
    sums
      .map((own) => own[part])
      .reduce((a, b) => SmallMatrix.add(a, b))
      .mul(POOLED_EXAMPLES / sums.length / targets.length);
  const [d, c] = [pooled('d'), pooled('c')];
  d.add(SmallMatrix.eye(count, count, WEIGHT_RIDGE * d.trace() + 1e-9));
  const trust = targets.length / (targets.length + DOUBTED_EXAMPLES);
  return sums.map((own) =>
    new CholeskyDecomposition(own.d.add(d)).solve(own.c.add(c).mul(trust)).to1DArray(),
  );
}

/** `trials` are in the order of their folds. Returns the stage, and the cross-validated step of each trial. */
export function trainStage(
  kernels: Kernels,
  trials: readonly Trial[],
  { scale, mean, samples: wanted }: { scale: number; mean: Shape; samples: number },
  random: Random,
): { stage: PatchStageData; steps: Shape[] } {
  const points = span(0, mean.length / 2 - 1);
  const affordable = Math.min(wanted, MAX_BYTES / (points.length * PATCH_LENGTH));
  const samples = drawSamples(
    new PatchReader(kernels, scale, mean),
    trials,
    Math.ceil(affordable / trials.length),
    random,
  );
  const patches = points.map((patch) => {
    const place = pointAt(mean, patch);
    const moved = [...new Set([patch, ...nearestPoints(mean, place)])].slice(0, MOVED_POINTS);
    const nearness = moved.map((point) =>
      REACHES.map((reach) => Math.exp(-((distance(pointAt(mean, point), place) / reach) ** 2))),
    );
    return { moved, nearness, ...regressPatch(kernels, samples, trials, patch, moved) };
  });
  const totals = points.map(() => REACHES.map(() => 0));
  for (const { moved, nearness } of patches)
    moved.forEach((point, i) => nearness[i]!.forEach((near, reach) => (totals[point]![reach]! += near)));
  const averages = trials.map((_, trial) =>
    REACHES.map((_reach, reach) => {
      const average = new Float64Array(mean.length);
      for (const { moved, nearness, votes } of patches) {
        votes[trial]!.forEach((vote, i) => {
          const point = moved[i >> 1]!;
          average[2 * point + (i & 1)]! += (vote * nearness[i >> 1]![reach]!) / totals[point]![reach]!;
        });
      }
      return average;
    }),
  );
  const gains = weighReaches(
    averages,
    trials.map((trial) => stepTo(trial.label, trial)),
  );
  const stored = patches.map(({ moved, nearness, weights }) => {
    using _ = kernels.heap.scope();
    const exact = zeroMatrix(kernels, 2 * moved.length, PATCH_LENGTH);
    const bias = new Float32Array(exact.rows).map((_bias, i) => {
      const point = moved[i >> 1]!;
      const gain = sum(
        gains[point]!.map((own, reach) => (own * nearness[i >> 1]![reach]!) / totals[point]![reach]!),
      );
      const row = weights
        .subarray(i * (PATCH_LENGTH + 1), (i + 1) * (PATCH_LENGTH + 1))
        .map((weight) => gain * weight);
      rowOf(kernels, exact, i).set(row.subarray(0, PATCH_LENGTH));
      return row[PATCH_LENGTH]!;
    });
    return { moved, regressor: { weights: quantise(kernels, exact), bias } };
  });
  const steps = trials.map(({ familiarity }, trial) =>
    mean.map(
      (_, i) =>
        familiarity[i >> 1]! * sum(gains[i >> 1]!.map((gain, reach) => gain * averages[trial]![reach]![i]!)),
    ),
  );
  return { stage: { scale, patches: stored }, steps };
}
