// Trains a multilayer perceptron with ReLU activations by backpropagation and Adam with decoupled weight decay
// (AdamW: Loshchilov and Hutter, 2019). The caller supplies the gradient of its own loss.
import type { Kernels } from '../kernels/kernels.ts';
import {
  block,
  copyOf,
  entries,
  multiplyAdd,
  rowOf,
  rowRange,
  transposed,
  zeroMatrix,
  type Matrix,
} from '../linalg/matrix.ts';
import { quantise } from '../linalg/quantised.ts';
import type { Random } from '../random.ts';
import type { PerceptronData } from './perceptron.ts';

const WARM_UP_STEPS = 60;
/** Features enter as (byte - CENTRE) / SCALE. */
const CENTRE = 28;
const SCALE = 32;

/** The learning rate warms up to `rate`, and then falls linearly to zero at the last of the `steps`. */
export interface Schedule {
  steps: number;
  rate: number;
  /** Each step shrinks the weights by this times the rate. */
  decay: number;
}

/** Plain data in the kernels' memory, so that any thread can take up the training. */
export interface TrainableLayer {
  /** (batch × (inputs + 1)). The last column is 1, so the last row of `weights` holds the biases. */
  inputs: Matrix;
  /** ((inputs + 1) × units), as are the gradients and Adam's running means of them and of their squares. */
  weights: Matrix;
  gradients: Matrix;
  means: Matrix;
  squares: Matrix;
  /** (batch × units): the outputs in the forward pass, and the loss's gradient in the backward pass. */
  signals: Matrix;
}

/** `widths` begins with the number of features, and ends with that of the outputs. */
export function initialiseLayers(
  kernels: Kernels,
  widths: number[],
  batch: number,
  random: Random,
): TrainableLayer[] {
  return widths.slice(1).map((width, index) => {
    const count = widths[index]!;
    const sized = (): Matrix => zeroMatrix(kernels, count + 1, width);
    const [inputs, weights] = [zeroMatrix(kernels, batch, count + 1), sized()];
    entries(kernels, inputs).fill(1);
    const deviation = Math.sqrt((index < widths.length - 2 ? 1 : 0.05) / count);
    entries(kernels, rowRange(weights, 0, count)).forEach(
      (_, i, all) => (all[i] = deviation * random.normal()),
    );
    const signals = zeroMatrix(kernels, batch, width);
    return { inputs, weights, gradients: sized(), means: sized(), squares: sized(), signals };
  });
}

/** For each batch, `feed` the samples, run `forward`, write the loss's gradient, and call `learn`. */
export class PerceptronTrainer {
  private readonly kernels: Kernels;
  private readonly layers: TrainableLayer[];

  constructor(kernels: Kernels, layers: TrainableLayer[]) {
    this.kernels = kernels;
    this.layers = layers;
  }

  /** Copies of the weights, which are (inputs × units), and of the biases. */
  get floatLayers(): PerceptronData['further'] {
    return this.layers.map(({ weights }) => ({
      weights: entries(this.kernels, rowRange(weights, 0, weights.rows - 1)).slice(),
      biases: rowOf(this.kernels, weights, weights.rows - 1).slice(),
    }));
  }

  get perceptron(): PerceptronData {
    const { kernels } = this;
    using _ = kernels.heap.scope();
    const [first, ...further] = this.floatLayers;
    const { weights } = this.layers[0]!;
    const length = weights.rows - 1;
    const { scales, values } = quantise(kernels, copyOf(kernels, transposed(rowRange(weights, 0, length))));
    const sumOf = (unit: number): number =>
      values.subarray(unit * length, (unit + 1) * length).reduce((sum, value) => sum + value, 0);
    return {
      first: {
        weights: new Uint8Array(values.buffer),
        scales: scales.map((scale) => scale / SCALE),
        biases: first!.biases.map((bias, unit) => bias - (CENTRE / SCALE) * scales[unit]! * sumOf(unit)),
      },
      further,
    };
  }

  /** `features` lie in the kernels' memory. */
  feed(sample: number, { byteOffset, length }: Int8Array): void {
    const { address, rowStride } = this.layers[0]!.inputs;
    this.kernels.standardise(byteOffset, length, CENTRE, 1 / SCALE, address + 4 * sample * rowStride);
  }

  /** Returns the (batch × outputs) outputs, which the caller replaces by the loss's gradient with respect to them. */
  forward(): Float32Array {
    const { kernels, layers } = this;
    layers.forEach(({ inputs, weights, signals }, index) => {
      const outputs = entries(kernels, signals).fill(0);
      multiplyAdd(kernels, signals, inputs, weights);
      if (index + 1 === layers.length) return;
      const next = entries(kernels, layers[index + 1]!.inputs);
      // This ReLU has no branch, which the processor would often mispredict.
      for (let sample = 0, i = 0; sample < signals.rows; sample++)
        for (let unit = 0; unit < signals.columns; unit++, i++)
          next[i + sample] = (outputs[i]! + Math.abs(outputs[i]!)) / 2;
    });
    return entries(kernels, layers.at(-1)!.signals);
  }

  learn(step: number, schedule: Schedule): void {
    this.backward();
    this.update(step, schedule);
  }

  /** Takes one step of AdamW along the gradients, and clears them. */
  update(step: number, schedule: Schedule): void {
    const rate = schedule.rate * Math.min((step + 1) / WARM_UP_STEPS, 1 - step / schedule.steps);
    for (const { weights, gradients, means, squares } of this.layers) {
      const operands = [weights, gradients, means, squares].map(({ address }) => address);
      this.kernels.adamStep(...operands, weights.rows * weights.columns, rate, 1 - rate * schedule.decay);
    }
  }

  /**
   * Adds the loss's gradient with respect to each layer's weights to its `gradients`. If another
   * network reads the first hidden layer, `addReaders` adds its gradient to that layer's (batch × units).
   */
  backward(addReaders?: (gradient: Matrix) => void): void {
    const { kernels, layers } = this;
    for (let index = layers.length - 1; index >= 0; index--) {
      const { inputs, weights, gradients, signals } = layers[index]!;
      multiplyAdd(kernels, gradients, transposed(inputs), signals);
      if (index === 0) break;
      const below = layers[index - 1]!.signals;
      const upstream = entries(kernels, below).fill(0);
      multiplyAdd(kernels, below, signals, transposed(block(weights, 0, 0, below.columns, weights.columns)));
      if (index === 1) addReaders?.(below);
      const active = entries(kernels, inputs);
      for (let sample = 0, i = 0; sample < below.rows; sample++)
        for (let unit = 0; unit < below.columns; unit++, i++) upstream[i]! *= +(active[i + sample]! > 0);
    }
  }
}
