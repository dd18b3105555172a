import { windowLength, type Window } from '../../src/core/detection/cells.ts';
import type { NetworkData } from '../../src/core/detection/network.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import {
  block,
  entries,
  multiplyAdd,
  rowOf,
  rowRange,
  transposed,
  zeroMatrix,
  copyOf,
  type Matrix,
} from '../../src/core/linalg/matrix.ts';
import { quantise } from '../../src/core/linalg/quantised.ts';
import type { Random } from '../../src/core/random.ts';

const BATCH = 128;
const WARM_UP_STEPS = 60;
/** Features enter as (byte - CENTRE) / SPREAD. */
const CENTRE = 28;
const SPREAD = 32;

/** Given the outputs for a sample, replaces them by the loss's slopes. */
export type Critic = (outputs: Float32Array) => void;

export interface Course {
  samples: number;
  rate: number;
  /** Each step shrinks the weights by this times the rate. */
  decay: number;
  /** Writes a fresh sample's features. */
  draw(features: Int8Array): Critic;
}

interface Layer {
  /** A row for each sample. The last column is 1, so the last row of `weights` holds the biases. */
  inputs: Matrix;
  weights: Matrix;
  gradients: Matrix;
  means: Matrix;
  squares: Matrix;
  /** The outputs on the way forward, and the loss's slopes on the way back. */
  signals: Matrix;
}

/** Trains a perceptron by Adam, on samples that are drawn as they are needed and never seen twice. */
export class Learner {
  private readonly kernels: Kernels;
  private readonly window: Window;
  private readonly layers: Layer[];

  constructor(kernels: Kernels, window: Window, widths: number[], random: Random) {
    this.kernels = kernels;
    this.window = window;
    this.layers = widths.map((width, index) => {
      const count = widths[index - 1] ?? windowLength(window);
      const sized = (): Matrix => zeroMatrix(kernels, count + 1, width);
      const [inputs, weights] = [zeroMatrix(kernels, BATCH, count + 1), sized()];
      entries(kernels, inputs).fill(1);
      const spread = Math.sqrt((index < widths.length - 1 ? 1 : 0.05) / count);
      entries(kernels, rowRange(weights, 0, count)).forEach(
        (_, i, all) => (all[i] = spread * random.normal()),
      );
      const signals = zeroMatrix(kernels, BATCH, width);
      return { inputs, weights, gradients: sized(), means: sized(), squares: sized(), signals };
    });
  }

  learn(course: Course): void {
    const { kernels, layers } = this;
    using _ = kernels.heap.scope();
    const features = kernels.heap.zeros(Int8Array, windowLength(this.window));
    const steps = Math.ceil(course.samples / BATCH);
    for (let step = 0; step < steps; step++) {
      const critics = Array.from({ length: BATCH }, (_, sample) => {
        const critic = course.draw(features);
        const row = rowOf(kernels, layers[0]!.inputs, sample);
        for (let i = 0; i < features.length; i++) row[i] = (features[i]! - CENTRE) * (1 / SPREAD);
        return critic;
      });
      this.forward();
      critics.forEach((critic, sample) => critic(rowOf(kernels, layers.at(-1)!.signals, sample)));
      this.backward();
      const rate = course.rate * Math.min((step + 1) / WARM_UP_STEPS, 1 - step / steps);
      for (const { weights, gradients, means, squares } of layers) {
        const operands = [weights, gradients, means, squares].map(({ address }) => address);
        kernels.adamStep(...operands, weights.rows * weights.columns, rate, 1 - rate * course.decay);
      }
    }
  }

  get network(): NetworkData {
    const { kernels, window } = this;
    using _ = kernels.heap.scope();
    const [first, ...further] = this.layers.map(({ weights }) => ({
      weights: rowRange(weights, 0, weights.rows - 1),
      biases: [...rowOf(kernels, weights, weights.rows - 1)],
    }));
    const { scales, values } = quantise(kernels, copyOf(kernels, transposed(first!.weights)));
    const length = windowLength(window);
    const sumOf = (unit: number): number =>
      values.subarray(unit * length, (unit + 1) * length).reduce((sum, value) => sum + value, 0);
    return {
      window,
      first: {
        weights: new Uint8Array(values.buffer),
        scales: Array.from(scales, (scale) => scale / SPREAD),
        biases: first!.biases.map((bias, unit) => bias - (CENTRE / SPREAD) * scales[unit]! * sumOf(unit)),
      },
      further: further.map(({ weights, biases }) => ({ weights: [...entries(kernels, weights)], biases })),
    };
  }

  private forward(): void {
    const { kernels, layers } = this;
    layers.forEach(({ inputs, weights, signals }, index) => {
      const outputs = entries(kernels, signals).fill(0);
      multiplyAdd(kernels, signals, inputs, weights);
      if (index + 1 === layers.length) return;
      const next = entries(kernels, layers[index + 1]!.inputs);
      for (let sample = 0, i = 0; sample < BATCH; sample++)
        for (let unit = 0; unit < signals.columns; unit++, i++) next[i + sample] = Math.max(0, outputs[i]!);
    });
  }

  private backward(): void {
    const { kernels, layers } = this;
    for (let index = layers.length - 1; index >= 0; index--) {
      const { inputs, weights, gradients, signals } = layers[index]!;
      multiplyAdd(kernels, gradients, transposed(inputs), signals);
      if (index === 0) break;
      const below = layers[index - 1]!.signals;
      const slopes = entries(kernels, below).fill(0);
      multiplyAdd(kernels, below, signals, transposed(block(weights, 0, 0, below.columns, weights.columns)));
      const active = entries(kernels, inputs);
      for (let sample = 0, i = 0; sample < BATCH; sample++)
        for (let unit = 0; unit < below.columns; unit++, i++) if (active[i + sample] === 0) slopes[i] = 0;
    }
  }
}
