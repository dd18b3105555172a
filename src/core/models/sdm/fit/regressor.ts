import { roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, type Matrix } from '../../../linalg/matrix.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { quantise, type Quantised } from '../../../linalg/quantised.ts';
import type { RegressorData } from './model.ts';

/** Rounds R (outputs × n) to 8 bits, with a bias that keeps its output at `meanFeatures` (n) as it was. */
export function compressRegressor(
  kernels: Kernels,
  exact: Matrix,
  meanFeatures: Float32Array,
): RegressorData {
  const weights = quantise(kernels, exact);
  const bias = weights.scales.map((scale, i) =>
    rowOf(kernels, exact, i).reduce(
      (sum, weight, j) => sum + (weight - scale * weights.values[i * exact.columns + j]!) * meanFeatures[j]!,
      0,
    ),
  );
  return { weights, bias };
}

interface Layer {
  weights: Int8Array;
  scales: Float32Array;
}

/** A linear map from 7-bit features, in the kernels' memory: the generic weights plus any personal ones. */
export class Regressor {
  private readonly kernels: Kernels;
  private readonly bias: Float32Array;
  private readonly length: number;
  private readonly outputs: Float32Array;
  private readonly generic: Layer;
  private readonly personal: Layer;
  private isPersonal = false;

  constructor(kernels: Kernels, { weights, bias }: RegressorData) {
    this.kernels = kernels;
    this.bias = bias;
    this.length = weights.values.length / bias.length;
    const rows = roundUp(bias.length, 4);
    const layer = (): Layer => ({
      weights: kernels.heap.view(Int8Array, kernels.heap.reserve(rows * this.length), rows * this.length),
      scales: kernels.heap.zeros(Float32Array, rows),
    });
    this.outputs = kernels.heap.zeros(Float32Array, bias.length);
    this.generic = fill(layer(), weights);
    this.personal = layer();
  }

  personalise(weights: Quantised | undefined): void {
    this.isPersonal = weights !== undefined;
    if (weights) fill(this.personal, weights);
  }

  /** Maps (n) features to (outputs) values, which the next call overwrites. */
  apply(features: Int8Array): Float32Array {
    this.outputs.set(this.bias);
    this.add(this.generic, features);
    if (this.isPersonal) this.add(this.personal, features);
    return this.outputs;
  }

  private add({ weights, scales }: Layer, features: Int8Array): void {
    const { kernels, length, outputs } = this;
    kernels.applyRegressor(
      weights.byteOffset,
      scales.byteOffset,
      scales.length,
      length,
      features.byteOffset,
      outputs.byteOffset,
      outputs.byteOffset,
    );
  }
}

function fill(layer: Layer, { scales, values }: Quantised): Layer {
  layer.weights.set(values);
  layer.scales.set(scales.map((scale) => scale / FEATURE_SCALE));
  return layer;
}
