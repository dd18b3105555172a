import { descriptorBlocks } from '../../../features/descriptor.ts';
import { featureCount, type FeaturePlan } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, zeroMatrix, type Matrix } from '../../../linalg/matrix.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';

/** Of λ, for a point's own patch and for the features that lie nowhere. */
const NEAREST = 0.2;

/**
 * A penalty for each weight of a stage: the farther a patch is from the point that it would move, the higher.
 * It passes λ at about `reach` canonical pixels, so coarse stages see the whole face and fine ones look closely.
 */
export function localPenalties(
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
