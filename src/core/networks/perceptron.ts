import type { Kernels } from '../kernels/kernels.ts';

/** A multilayer perceptron with ReLU activations. Its inputs are 7-bit features, a multiple of 16 in number. */
export interface PerceptronData<Numbers extends ArrayLike<number> = Float32Array> {
  /** Weights are (units × inputs) signed bytes, with a scale for each unit. The units are a multiple of four. */
  first: { weights: Uint8Array; scales: Numbers; biases: Numbers };
  /** Weights are (inputs × units). */
  further: { weights: Numbers; biases: Numbers }[];
}

type LayerData = Record<'weights' | 'biases', ArrayLike<number>>;

/** A layer in the kernels' memory. It keeps addresses, since a typed array is slow to tell its own. */
export class Layer {
  readonly weights: number;
  readonly biases: number;
  readonly outputs: number;
  readonly units: number;
  /** The outputs. */
  readonly values: Float32Array;
  /** A layer of bytes has scales, and one of floats needs scratch space. */
  readonly scales: number = 0;
  private readonly scratch: number = 0;
  private readonly kernels: Kernels;
  private readonly inputs: number;

  constructor(kernels: Kernels, { weights, biases, scales }: LayerData & { scales?: ArrayLike<number> }) {
    const { heap } = kernels;
    this.kernels = kernels;
    this.units = biases.length;
    this.inputs = weights.length / biases.length;
    this.weights = (scales ? heap.copy(Uint8Array, weights) : heap.copy(Float32Array, weights)).byteOffset;
    this.biases = heap.copy(Float32Array, biases).byteOffset;
    this.values = heap.zeros(Float32Array, biases.length);
    this.outputs = this.values.byteOffset;
    if (scales) this.scales = heap.copy(Float32Array, scales).byteOffset;
    else this.scratch = heap.reserve(8 * this.inputs);
  }

  /** Takes the address of 7-bit features if it has scales, or else of floats, which it rectifies. */
  apply(from: number): void {
    const { kernels, weights, scales, units, inputs, biases, outputs } = this;
    if (scales) kernels.applyRegressor(weights, scales, units, inputs, from, biases, outputs);
    else kernels.applyRectified(from, inputs, weights, units, biases, outputs, this.scratch);
  }
}

/** A perceptron, loaded into one thread's kernels. */
export class Perceptron {
  readonly layers: Layer[];

  constructor(kernels: Kernels, layers: readonly LayerData[]) {
    this.layers = layers.map((layer) => new Layer(kernels, layer));
  }

  /** `inputs` is an address. The next call overwrites the outputs. */
  apply(inputs: number): Float32Array {
    const { layers } = this;
    for (const layer of layers) {
      layer.apply(inputs);
      inputs = layer.outputs;
    }
    return layers[layers.length - 1]!.values;
  }
}
