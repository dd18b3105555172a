import { roundUp } from '../../kernels/heap.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { Quantised } from '../../linalg/quantised.ts';

/** The kernels multiply by bytes from 0 to 127: a difference of textures is coded about the middle. */
export const BYTE_ZERO = 64;
export const BYTES_PER_UNIT = 16;

/** Gives the squared length of the difference, as coded. */
export function codeDifference(bytes: Int8Array, from: Float32Array, subtracted: Float32Array): number {
  let squares = 0;
  for (let i = 0; i < bytes.length; i++) {
    const exact = (BYTE_ZERO + 0.5 + BYTES_PER_UNIT * (from[i]! - subtracted[i]!)) | 0;
    const byte = exact < 0 ? 0 : exact > 127 ? 127 : exact;
    bytes[i] = byte;
    squares += (byte - BYTE_ZERO) * (byte - BYTE_ZERO);
  }
  return squares / BYTES_PER_UNIT ** 2;
}

/** Products of d, a texture's difference from the mean. */
export interface Products {
  /** The matrix times d. */
  products: Float32Array;
  /** |d|². */
  squares: number;
}

/** An 8-bit matrix in the kernels' memory, to multiply textures by. */
export class TextureProduct {
  private readonly kernels: Kernels;
  private readonly mean: Float32Array;
  private readonly weights: Int8Array;
  private readonly scales: Float32Array;
  private readonly bytes: Int8Array;
  private readonly outputs: Float32Array;
  /** These cancel the offset `BYTE_ZERO`. */
  private readonly offsets: Float32Array;

  constructor(kernels: Kernels, { scales, values }: Quantised, mean: Float32Array) {
    const { heap } = kernels;
    const rows = roundUp(scales.length, 4);
    this.kernels = kernels;
    this.mean = mean;
    this.weights = heap.zeros(Int8Array, rows * mean.length);
    this.weights.set(values);
    this.scales = heap.zeros(Float32Array, rows);
    this.scales.set(scales.map((scale) => scale / BYTES_PER_UNIT));
    this.bytes = heap.zeros(Int8Array, mean.length);
    this.outputs = heap.zeros(Float32Array, rows);
    this.offsets = new Float32Array(rows);
    this.offsets.set(this.of(mean).products.map((value) => -value));
  }

  of(texture: Float32Array): Products {
    const { kernels, weights, scales, bytes, outputs } = this;
    const squares = codeDifference(bytes, texture, this.mean);
    outputs.set(this.offsets);
    kernels.applyRegressor(
      weights.byteOffset,
      scales.byteOffset,
      scales.length,
      bytes.length,
      bytes.byteOffset,
      outputs.byteOffset,
      outputs.byteOffset,
    );
    return { products: outputs.slice(), squares };
  }
}
