import { Heap } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { dot } from '../linalg/dot.ts';
import { FEATURE_SCALE } from '../linalg/normal-equations.ts';
import { Regressor } from './regressor.ts';

/** How a face looked to the model: the fit in face units, and the last stage's features. */
export interface Look {
  shape: Float32Array;
  features: Int8Array;
}

/** The variance of a label's own error, in the units of `Likeness`. */
export const LABEL_NOISE = 0.2;

/**
 * What two faces' errors have in common, as a sum of variances that each fade with distance. `turn` and `bend`
 * are mean squares in face units; `features` is a cosine distance.
 */
const SHARED_ERRORS = [
  // The person, in any picture.
  { variance: 0.8, turn: Infinity, bend: Infinity, features: 0.3 },
  // The person seen from the same side. It is the largest part on real faces.
  { variance: 1.4, turn: 0.004, bend: Infinity, features: 0.6 },
  // The same pose and expression.
  { variance: 1.2, turn: 0.0004, bend: 0.03, features: 0.3 },
  // The same light.
  { variance: 2, turn: Infinity, bend: Infinity, features: 0.06 },
  // All but the same picture, as in neighbouring frames of a video.
  { variance: 0.8, turn: Infinity, bend: Infinity, features: 0.01 },
];

function inverseLength(features: Int8Array): number {
  return 1 / Math.sqrt(dot(features, features));
}

/** The covariance between the model's error on a face and its errors on some known faces. */
export class Likeness {
  private readonly kernels: Kernels;
  private readonly mirror: readonly number[] | undefined;
  private known: readonly Look[] = [];
  private comparer: { products: Regressor; features: Int8Array } | undefined;

  /** Without a `mirror`, a turn of the head cannot be told from any other change of shape. */
  constructor(kernels: Kernels, mirror: readonly number[] | undefined) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.mirror = mirror;
  }

  /** Takes at least one look, in place of those that it knew. */
  know(looks: readonly Look[]): this {
    const { kernels } = this;
    const { length } = looks[0]!.features;
    const values = new Int8Array(looks.length * length);
    looks.forEach(({ features }, i) => values.set(features, i * length));
    const scales = Float32Array.from(looks, ({ features }) => FEATURE_SCALE * inverseLength(features));
    kernels.heap.clear();
    this.known = looks;
    this.comparer = {
      products: new Regressor(kernels, { weights: { scales, values }, bias: new Float32Array(looks.length) }),
      features: kernels.heap.zeros(Int8Array, length),
    };
    return this;
  }

  /** One value for each known look. */
  to(look: Look): number[] {
    const { products, features } = this.comparer!;
    features.set(look.features);
    const cosines = products.apply(features);
    const scale = inverseLength(features);
    return this.known.map(({ shape }, i) => {
      const { turn, bend } = this.shapeDistances(look.shape, shape);
      const apart = Math.max(0, 1 - scale * cosines[i]!);
      let sum = 0;
      for (const part of SHARED_ERRORS)
        sum += part.variance * Math.exp(-turn / part.turn - bend / part.bend - apart / part.features);
      return sum;
    });
  }

  /** Yaw moves a point and its mirror twin the same way, while pitch and expressions move them symmetrically. */
  private shapeDistances(a: Float32Array, b: Float32Array): { turn: number; bend: number } {
    const points = a.length / 2;
    let all = 0;
    let turn = 0;
    for (let point = 0; point < points; point++) {
      const x = a[2 * point]! - b[2 * point]!;
      const y = a[2 * point + 1]! - b[2 * point + 1]!;
      const twin = 2 * (this.mirror?.[point] ?? point);
      const sideways = (x + a[twin]! - b[twin]!) / 2;
      const tilting = (y - a[twin + 1]! + b[twin + 1]!) / 2;
      all += x * x + y * y;
      turn += sideways * sideways + tilting * tilting;
    }
    return { turn: turn / points, bend: (all - turn) / points };
  }
}
