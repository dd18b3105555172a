import { dot } from '../../../linalg/dot.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import type { Quantised } from '../../../linalg/quantised.ts';

/** The principal subspace of one stage's training features, taken from its prior. */
export class FeatureSubspace {
  private readonly basis: Float64Array[] = [];
  /** The mean square of the training features along the weakest direction. */
  private readonly minVariance: number = Infinity;

  constructor({ scales, values }: Quantised, samples: number) {
    const length = values.length / scales.length;
    for (const [row, scale] of scales.entries()) {
      const direction = Float64Array.from(values.subarray(row * length, (row + 1) * length));
      for (const earlier of this.basis) {
        const projection = dot(direction, earlier);
        for (let i = 0; i < length; i++) direction[i]! -= projection * earlier[i]!;
      }
      const norm = Math.sqrt(dot(direction, direction));
      this.basis.push(direction.map((value) => value / norm));
      this.minVariance = Math.min(this.minVariance, (norm * scale * FEATURE_SCALE) ** 2 / samples);
    }
  }

  /** Gives the squared distance from feature space (DFFS), in units that are similar for every stage. */
  distance(features: Int8Array): number {
    const within = this.basis.reduce((sum, direction) => sum + dot(direction, features) ** 2, 0);
    return (dot(features, features) - within) / this.minVariance;
  }
}
