import type { Kernels } from '../kernels/kernels.ts';

/** A multilayer perceptron with ReLU activations. Its inputs are 7-bit features, a multiple of 16 in number. */
export interface PerceptronData<Numbers extends ArrayLike<number> = Float32Array> {
  /** Weights are (units × inputs) signed bytes, with a scale for each unit. The units are a multiple of four. */
  first: { weights: Uint8Array; scales: Numbers; biases: Numbers };
  /** Weights are (inputs × units). */
  further: { weights: Numbers; biases: Numbers }[];
}

export interface Layer {
  weights: number;
  biases: Float32Array;
  values: Float32Array;
}

/** Bytes stay bytes, and other weights become single precision. */
export function loadLayer(
  { heap }: Kernels,
  { weights, biases }: Record<'weights' | 'biases', ArrayLike<number>>,
): Layer {
  return {
    weights: (weights instanceof Uint8Array
      ? heap.copy(Uint8Array, weights)
      : heap.copy(Float32Array, weights)
    ).byteOffset,
    biases: heap.copy(Float32Array, biases),
    values: heap.zeros(Float32Array, biases.length),
  };
}

/** A perceptron, loaded into one thread's kernels. */
export class Perceptron {
  /** The address of the first layer's scales. */
  readonly scales: number;
  readonly layers: Layer[];
  private readonly kernels: Kernels;
  private readonly inputs: number;

  constructor(kernels: Kernels, { first, further }: PerceptronData<ArrayLike<number>>) {
    const { heap } = kernels;
    this.kernels = kernels;
    this.inputs = first.weights.length / first.biases.length;
    this.scales = heap.copy(Float32Array, first.scales).byteOffset;
    this.layers = [first, ...further].map((layer) => loadLayer(kernels, layer));
  }

  /** `features` is an address. The next call overwrites the outputs. */
  apply(features: number): Float32Array {
    const { kernels, layers, scales } = this;
    let below: Float32Array | undefined;
    for (const { weights, biases, values } of layers) {
      values.set(biases);
      if (below)
        kernels.addRectified(below.byteOffset, below.length, weights, values.length, values.byteOffset);
      else kernels.applyRegressor(weights, scales, values.length, this.inputs, features, values.byteOffset);
      below = values;
    }
    return layers.at(-1)!.values;
  }
}
