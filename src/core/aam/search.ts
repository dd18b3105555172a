import { rowsOf } from '../appearance/large-linear-model.ts';
import { instanceOf } from '../appearance/linear-model.ts';
import type { View } from '../features/face-features.ts';
import { roundUp } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { dot } from '../linalg/dot.ts';
import { product, transposed } from '../linalg/matrix.ts';
import { dequantise } from '../linalg/quantised.ts';
import { compose, invert, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { POSE_PARAMETERS, type Level, type Mesh } from './model.ts';
import { TextureSampler } from './texture-sampler.ts';

/** The kernels multiply by bytes from 0 to 127: a difference of textures is coded about the middle. */
export const BYTE_ZERO = 64;
export const BYTES_PER_UNIT = 16;

const STEP_SIZES = [1, 0.5, 0.25];
const MAX_ITERATIONS = 8;
/** An iteration that takes less than this share off E is the last. */
const LEAST_GAIN = 0.005;
/** In standard deviations. */
const MODE_LIMIT = 3.5;

export interface Match {
  shape: Shape;
  /** E, the mean square of r. */
  error: number;
}

/** p, and what the image says of it. */
interface Estimate {
  pose: Affine;
  c: number[];
  error: number;
  /** (Qg, R) times the sampled texture's difference from ĝ. */
  products: Float32Array;
}

export function codeDifference(bytes: Int8Array, from: Float32Array, subtracted: Float32Array): void {
  for (let i = 0; i < bytes.length; i++) {
    const byte = (BYTE_ZERO + 0.5 + BYTES_PER_UNIT * (from[i]! - subtracted[i]!)) | 0;
    bytes[i] = byte < 0 ? 0 : byte > 127 ? 127 : byte;
  }
}

/** The small similarity that the first four values of an update stand for. */
export function poseStep([a = 0, b = 0, x = 0, y = 0]: readonly number[]): Affine {
  return { xx: 1 + a, xy: -b, x, yx: b, yy: 1 + a, y };
}

/** The c nearest to a shape and a texture, given the texture's products with Qg and the modes' squared lengths. */
export function nearestParameters(
  { shape, shapeWeight }: Pick<Level, 'shape' | 'shapeWeight'>,
  aligned: Shape,
  textureProducts: ArrayLike<number>,
  textureSquares: readonly number[],
): number[] {
  const deviation = aligned.map((value, i) => value - shape.mean[i]!);
  const weight = shapeWeight ** 2;
  return shape.modes.map(
    (mode, k) =>
      (weight * dot(mode, deviation) + textureProducts[k]!) / (weight * dot(mode, mode) + textureSquares[k]!),
  );
}

/**
 * Matches one level to an image. With d = gs - ĝ, the residual is r = d - Qg c, so both E and R r follow from
 * one product of (Qg, R) with d, and the model's texture is never drawn.
 */
export class LevelSearch {
  private readonly kernels: Kernels;
  private readonly mesh: Mesh;
  private readonly level: Level;
  private readonly sampler: TextureSampler;
  private readonly weights: Int8Array;
  private readonly scales: Float32Array;
  private readonly bytes: Int8Array;
  private readonly outputs: Float32Array;
  /** What the kernel must add to undo `BYTE_ZERO`. */
  private readonly offsets: Float32Array;
  /** (Qg, R) Qgᵀ. */
  private readonly crossed: Float32Array[];

  constructor(kernels: Kernels, mesh: Mesh, level: Level) {
    const { heap } = kernels;
    const { mean, modes } = level.texture;
    const scales = Float32Array.of(...modes.scales, ...level.update.scales);
    const rows = roundUp(scales.length, 4);
    this.kernels = kernels;
    this.mesh = mesh;
    this.level = level;
    this.sampler = new TextureSampler(kernels, mesh, level.plan);
    this.weights = heap.zeros(Int8Array, rows * mean.length);
    this.weights.set(modes.values);
    this.weights.set(level.update.values, modes.values.length);
    this.scales = heap.zeros(Float32Array, rows);
    this.scales.set(scales.map((scale) => scale / BYTES_PER_UNIT));
    this.bytes = heap.zeros(Int8Array, mean.length).fill(BYTE_ZERO);
    this.outputs = heap.zeros(Float32Array, rows);
    this.offsets = new Float32Array(rows);
    this.offsets = this.multiply().map((value) => -value);
    using _ = heap.scope();
    const stacked = dequantise(kernels, {
      scales,
      values: this.weights.subarray(0, scales.length * mean.length),
    });
    this.crossed = rowsOf(kernels, product(kernels, stacked, transposed(dequantise(kernels, modes))));
  }

  /** Starts from the mean appearance. */
  fromPose(view: View, pose: Affine): Match {
    const c = this.level.shape.modes.map(() => 0);
    return this.descend(view, this.estimate(view, pose, c));
  }

  /** Starts from the appearance that is nearest to what the image shows under `shape`. */
  fromShape(view: View, shape: Shape): Match {
    const pose = fitSimilarity(this.mesh.reference, shape);
    const aligned = transformShape(invert(pose), shape);
    const squares = this.level.shape.modes.map((_, k) => this.crossed[k]![k]!);
    const seen = this.observe(view, pose, aligned);
    return this.descend(
      view,
      this.judged(pose, nearestParameters(this.level, aligned, seen.products, squares), seen),
    );
  }

  private descend(view: View, start: Estimate): Match {
    let best = start;
    for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
      const last = best;
      best = this.improved(view, last) ?? last;
      if (!(best.error < (1 - LEAST_GAIN) * last.error)) break;
    }
    const shape = Float64Array.from(instanceOf(this.level.shape, best.c));
    return { shape: transformShape(best.pose, shape, shape), error: best.error };
  }

  /** p + κ δp for the first κ that lowers E. */
  private improved(view: View, { pose, c, error, products }: Estimate): Estimate | undefined {
    const step = this.crossed.slice(c.length).map((row, i) => dot(row, c) - products[c.length + i]!);
    for (const size of STEP_SIZES) {
      const scaled = step.map((value) => size * value);
      const moved = c.map((value, k) =>
        Math.max(-MODE_LIMIT, Math.min(MODE_LIMIT, value + scaled[POSE_PARAMETERS + k]!)),
      );
      const next = this.estimate(view, compose(pose, poseStep(scaled)), moved);
      if (next.error < error) return next;
    }
    return undefined;
  }

  private estimate(view: View, pose: Affine, c: number[]): Estimate {
    return this.judged(pose, c, this.observe(view, pose, instanceOf(this.level.shape, c)));
  }

  private judged(pose: Affine, c: number[], { products, squares }: Observation): Estimate {
    const explained = c.reduce(
      (sum, value, k) => sum + value * (2 * products[k]! - dot(this.crossed[k]!, c)),
      0,
    );
    return { pose, c, products, error: (squares - explained) / this.bytes.length };
  }

  private observe(view: View, pose: Affine, shape: ArrayLike<number>): Observation {
    const { bytes } = this;
    codeDifference(bytes, this.sampler.sample(view, pose, shape), this.level.texture.mean);
    let squares = 0;
    for (let i = 0; i < bytes.length; i++) squares += (bytes[i]! - BYTE_ZERO) * (bytes[i]! - BYTE_ZERO);
    return { products: this.multiply().slice(), squares: squares / BYTES_PER_UNIT ** 2 };
  }

  private multiply(): Float32Array {
    const { weights, scales, bytes, outputs } = this;
    outputs.set(this.offsets);
    const [rows, length] = [scales.length, bytes.length];
    this.kernels.applyRegressor(
      weights.byteOffset,
      scales.byteOffset,
      rows,
      length,
      bytes.byteOffset,
      outputs.byteOffset,
    );
    return outputs;
  }
}

interface Observation {
  products: Float32Array;
  /** |d|². */
  squares: number;
}
