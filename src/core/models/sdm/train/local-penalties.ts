import { descriptorBlocks } from '../../../features/descriptor.ts';
import { featureCount, type FeaturePlan } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, zeroMatrix, type Matrix } from '../../../linalg/matrix.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';

/** The share of λ for a point's own patch, and for the features that belong to no patch. */
const NEAREST = 0.2;

/**
 * Ridge penalties (2p × n) that grow with the distance from a patch to the point that it would move. They reach
 * λ at about `reach` canonical pixels, so coarse stages use the whole face and fine ones only nearby patches.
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
