import { roundUp } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { FEATURE_SCALE } from '../linalg/normal-equations.ts';
import { Random } from '../random.ts';

/** Its weights follow from the seed, so a model need not store them. */
export interface HiddenPlan {
  units: number;
  seed: number;
}

/** The standard deviation of the units' inputs, which is large enough to leave the sigmoid's linear part. */
const INPUT_DEVIATION = 2;

/** An extreme learning machine's hidden layer: sigmoids of random sums of the HOG values. */
export class HiddenLayer {
  private readonly kernels: Kernels;
  private readonly units: number;
  private readonly inputs: number;
  private readonly weights: Int8Array;
  private readonly scales: Float32Array;
  private readonly sums: Float32Array;

  constructor(kernels: Kernels, { units, seed }: HiddenPlan, inputs: number) {
    const [rows, length] = [roundUp(units, 4), roundUp(inputs, 16)];
    this.kernels = kernels;
    this.units = units;
    this.inputs = inputs;
    this.weights = kernels.heap.zeros(Int8Array, rows * length);
    this.scales = kernels.heap.zeros(Float32Array, rows).fill(1);
    this.sums = kernels.heap.zeros(Float32Array, rows);
    const random = new Random(seed);
    for (let unit = 0; unit < units; unit++) {
      for (let i = 0; i < inputs; i++) this.weights[unit * length + i] = 2 * random.below(2) - 1;
    }
  }

  /** Reads the first `inputs` features, and writes the units' outputs from `offset` on. */
  extend(features: Int8Array, offset: number): void {
    const { kernels, units, inputs, weights, scales, sums } = this;
    sums.fill(0);
    // prettier-ignore
    kernels.applyRegressor(weights.byteOffset, scales.byteOffset, sums.length, weights.length / sums.length, features.byteOffset, sums.byteOffset, sums.byteOffset);
    // The standard deviation of a sum with random signs is the length of the vector, whatever the block norm.
    let squares = 1;
    for (let i = 0; i < inputs; i++) squares += features[i]! ** 2;
    const gain = INPUT_DEVIATION / Math.sqrt(squares);
    for (let unit = 0; unit < units; unit++) {
      features[offset + unit] = 0.5 + FEATURE_SCALE / (1 + Math.exp(-gain * sums[unit]!));
    }
  }
}
