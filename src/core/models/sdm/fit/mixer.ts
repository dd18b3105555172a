// The part of a patch network that sees the whole face. Reading its first layer's weights takes most of its time, so
// they are rounded to bytes when it is loaded, and each face's inputs are scaled to fill seven bits.
import { roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, zeroMatrix } from '../../../linalg/matrix.ts';
import { quantise, type Quantised } from '../../../linalg/quantised.ts';
import { Layer } from '../../../networks/perceptron.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { PatchNetworkData } from './model.ts';

type MixerData = NonNullable<PatchNetworkData['mixer']>;

/** The mixer reads the shape's difference from the mean at this gain. */
export const SHAPE_GAIN = 6;
/** The stored biases allow for this being added to each of those inputs. */
export const SHAPE_OFFSET = 8;

/** Copies every `units`th weight. Inputs are rectified, so the last `signed` ones are read again, negated. */
function copyUnit(weights: Float32Array, units: number, signed: number, row: Float32Array): void {
  let at = 0;
  for (let from = 0; from < weights.length; from += units) row[at++] = weights[from]!;
  for (const end = at + signed; at < end; at++) row[at] = -row[at - signed]!;
}

/** Gives (units × inputs) bytes. */
function roundedWeights(
  kernels: Kernels,
  { weights, biases }: MixerData['layers'][0],
  signed: number,
): Quantised {
  using _ = kernels.heap.scope();
  const [units, inputs] = [biases.length, weights.length / biases.length];
  const matrix = zeroMatrix(kernels, roundUp(units, 4), roundUp(inputs + signed, 16));
  for (let unit = 0; unit < units; unit++)
    copyUnit(weights.subarray(unit), units, signed, rowOf(kernels, matrix, unit));
  return quantise(kernels, matrix);
}

export class Mixer {
  private readonly kernels: Kernels;
  private readonly mean: Shape;
  /** The shape's inputs, the same negated, and zeros that pad them. */
  private readonly differences: Float32Array;
  private readonly biases: Float32Array;
  private readonly first: Layer;
  private readonly second: Layer;
  private readonly inputs: Record<'count' | 'sources' | 'scratch' | 'levels', number>;

  /** `patches` holds the address of each patch's hidden units. */
  constructor(
    kernels: Kernels,
    { shared, layers: [first, second] }: MixerData,
    patches: number[],
    mean: Shape,
  ) {
    const { heap } = kernels;
    const { scales, values } = roundedWeights(kernels, first!, mean.length);
    const count = values.length / scales.length;
    this.kernels = kernels;
    this.mean = mean;
    this.differences = heap.zeros(Float32Array, 2 * mean.length + 16);
    const sources = new Uint32Array(count).map((_, i) => {
      const patch = Math.min(Math.floor(i / shared), patches.length);
      return (patches[patch] ?? this.differences.byteOffset) + 4 * (i - patch * shared);
    });
    this.inputs = {
      count,
      sources: heap.copy(Uint32Array, sources).byteOffset,
      scratch: heap.reserve(4 * count),
      levels: heap.reserve(count),
    };
    const units = first!.biases.length;
    const ofShape = first!.weights.subarray(-mean.length * units);
    this.biases = first!.biases.map((bias, unit) => {
      for (let at = unit; at < ofShape.length; at += units) bias += SHAPE_OFFSET * ofShape[at]!;
      return bias;
    });
    this.first = new Layer(kernels, [{ weights: values, scales, biases: new Float32Array(scales.length) }]);
    this.second = new Layer(kernels, [second!]);
  }

  /** Reads the patches' hidden units as they are now. `shape` is in face units. The next call overwrites the result. */
  apply(shape: Shape): Float32Array {
    const { mean, differences, biases, first, second } = this;
    const { count, sources, scratch, levels } = this.inputs;
    for (let i = 0; i < mean.length; i++) {
      const difference = SHAPE_GAIN * (shape[i]! - mean[i]!);
      differences[i] = difference;
      differences[i + mean.length] = -difference;
    }
    const step = this.kernels.gatherLevels(sources, count, scratch, levels);
    first.apply(levels);
    const { values } = first;
    for (let unit = 0; unit < biases.length; unit++) values[unit] = biases[unit]! + step * values[unit]!;
    second.apply(first.outputs);
    return second.values;
  }
}
