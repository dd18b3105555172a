import { descriptorBlocks } from '../../../features/descriptor.ts';
import { featureCount, type FeaturePlan } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, zeroMatrix, type Matrix } from '../../../linalg/matrix.ts';
import type { Moments } from '../../../linalg/normal-equations.ts';
import { quantise } from '../../../linalg/quantised.ts';
import { solveGeneralisedRidge, solveRidge, solveRidgeOnComponents } from '../../../linalg/ridge.ts';
import { lowRankOf, operatorOf } from '../../../linalg/subspace.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import type { RegressorData, StageData } from '../fit/model.ts';
import { compressRegressor } from '../fit/regressor.ts';
import type { TrainingPlan } from './plan.ts';

/** The share of λ for a point's own patch, and for the features that belong to no patch. */
const NEAREST = 0.2;

/**
 * Ridge penalties (2p × n) that grow with the distance from a patch to the point that it would move. They reach
 * λ at about `reach` canonical pixels, so coarse stages use the whole face and fine ones only nearby patches.
 */
function localPenalties(
  kernels: Kernels,
  plan: FeaturePlan,
  mean: Shape,
  lambda: number,
  reach: number,
): Matrix {
  const penalties = zeroMatrix(kernels, mean.length, featureCount(plan, pointCount(mean)));
  for (let output = 0; output < mean.length; output++) {
    const row = rowOf(kernels, penalties, output).fill(NEAREST * lambda);
    let start = 0;
    for (const length of descriptorBlocks(plan.descriptor)) {
      for (const patch of plan.points) {
        const gap = (plan.scale * distance(pointAt(mean, output >> 1), pointAt(mean, patch))) / reach;
        row.fill(lambda * (NEAREST + gap ** 2), start, (start += length));
      }
    }
  }
  return penalties;
}

/** The rank at which a model keeps each stage's D, for adaptation. */
const PRIOR_RANK = 96;

/** Solves for R, and rounds it to 8 bits. Only a main stage passes its `plan`, for its reach and PCA. */
export function solveRegressor(
  kernels: Kernels,
  moments: Moments,
  samples: number,
  lambda: number,
  stage?: Pick<TrainingPlan, 'pca' | 'reach' | 'meanShape'> & { plan: FeaturePlan },
): RegressorData {
  using _ = kernels.heap.scope();
  const exact = stage?.pca
    ? solveRidgeOnComponents(kernels, moments, lambda, stage.pca)
    : stage?.reach
      ? solveGeneralisedRidge(
          kernels,
          moments,
          localPenalties(kernels, stage.plan, stage.meanShape, lambda, stage.reach),
        )
      : solveRidge(kernels, moments, lambda);
  // The last feature is the constant 1, so D's last row is the features' sum.
  const meanFeatures = rowOf(kernels, moments.d, moments.d.rows - 1).map((sum) => sum / samples);
  return compressRegressor(kernels, exact, meanFeatures);
}

export function priorOf(kernels: Kernels, { d }: Moments, lambda: number): StageData['prior'] {
  using _ = kernels.heap.scope();
  const { factor, rest } = lowRankOf(kernels, operatorOf(kernels, d), PRIOR_RANK);
  return { factor: quantise(kernels, factor), floor: rest + lambda };
}
