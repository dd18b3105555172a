import type { Kernels } from '../kernels/kernels.ts';
import { sum } from '../numbers.ts';

/** A multilayer perceptron with ReLU activations. Its inputs are 7-bit features, a multiple of 16 in number. */
export interface PerceptronData<Numbers extends ArrayLike<number> = Float32Array> {
  /** Weights are (units × inputs) signed bytes, with a scale for each unit. The units are a multiple of four. */
  first: { weights: Uint8Array; scales: Numbers; biases: Numbers };
  /** Weights are (inputs × units). */
  further: { weights: Numbers; biases: Numbers }[];
}

/** A layer of bytes has scales. */
export type LayerData = Record<'weights' | 'biases', ArrayLike<number>> & { scales?: ArrayLike<number> };

/**
 * A layer in the kernels' memory. Each of its groups reads the next part of the inputs, and gives the next part of the
 * outputs, so one layer serves many small perceptrons in one pass over their weights.
 * It keeps addresses, since a typed array is slow to tell its own.
 */
export class Layer {
  readonly weights: number;
  readonly biases: number;
  readonly outputs: number;
  /** The outputs. */
  readonly values: Float32Array;
  /** A layer of bytes has scales, and one of floats needs scratch space. */
  readonly scales: number = 0;
  private readonly scratch: number = 0;
  private readonly kernels: Kernels;
  private readonly groups: number;
  /** Each group's numbers of inputs and of units. */
  private readonly sizes: number;

  constructor(kernels: Kernels, groups: readonly LayerData[]) {
    const { heap } = kernels;
    const joined = (type: Uint8ArrayConstructor | Float32ArrayConstructor, part: keyof LayerData): number => {
      const parts = groups.map((group) => group[part]!);
      const all = heap.zeros<Uint8Array | Float32Array>(type, sum(parts.map(({ length }) => length)));
      let at = 0;
      for (const values of parts) {
        all.set(values, at);
        at += values.length;
      }
      return all.byteOffset;
    };
    const sizes = groups.flatMap(({ weights, biases }) => [weights.length / biases.length, biases.length]);
    const isBytes = groups[0]!.scales !== undefined;
    this.kernels = kernels;
    this.groups = groups.length;
    this.sizes = heap.copy(Int32Array, sizes).byteOffset;
    this.weights = joined(isBytes ? Uint8Array : Float32Array, 'weights');
    this.biases = joined(Float32Array, 'biases');
    this.values = heap.zeros(Float32Array, sum(groups.map(({ biases }) => biases.length)));
    this.outputs = this.values.byteOffset;
    if (isBytes) this.scales = joined(Float32Array, 'scales');
    else this.scratch = heap.reserve(8 * Math.max(...sizes));
  }

  /** Takes the address of 7-bit features if it has scales, or else of floats, which it rectifies. */
  apply(from: number): void {
    const { kernels, sizes, groups, weights, scales, biases, outputs, scratch } = this;
    kernels.applyGroups(sizes, groups, from, weights, scales, biases, outputs, scratch);
  }
}

/** Perceptrons of one depth, loaded side by side into one thread's kernels. Their inputs and outputs are joined. */
export class Perceptron {
  readonly layers: Layer[];

  constructor(kernels: Kernels, ...each: PerceptronData<ArrayLike<number>>[]) {
    const stacks = each.map(({ first, further }) => [first, ...further]);
    this.layers = stacks[0]!.map(
      (_, depth) =>
        new Layer(
          kernels,
          stacks.map((stack) => stack[depth]!),
        ),
    );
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
