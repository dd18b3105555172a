import { rowsOf } from '../appearance/large-linear-model.ts';
import { instanceOf } from '../appearance/linear-model.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { dot } from '../linalg/dot.ts';
import { product, transposed } from '../linalg/matrix.ts';
import { dequantise } from '../linalg/quantised.ts';
import { clamp } from '../numbers.ts';
import { compose, invert, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { likeliestFor } from './likeliest.ts';
import { POSE_PARAMETERS, type Level, type Mesh } from './model.ts';
import { TextureProduct, type Products } from './texture-product.ts';
import { TextureSampler } from './texture-sampler.ts';

/** κ. */
const STEP_SIZES = [1, 0.5, 0.25];
const MAX_ITERATIONS = { regressed: 3, published: 12 };
/** An iteration that takes less than this share off E is the last. */
const LEAST_GAIN = 0.01;
/** In standard deviations. */
const MODE_LIMIT = 3.5;

export interface Match {
  shape: Shape;
  /** E, the mean square of r. */
  error: number;
  /** The mean square of c, which is about 1 for a face. */
  rarity: number;
}

/** p, and what the image says of it. */
interface Estimate extends Products {
  pose: Affine;
  c: number[];
  error: number;
}

/** The small similarity that the first four values of an update stand for. */
function poseStep([a = 0, b = 0, x = 0, y = 0]: readonly number[]): Affine {
  return { xx: 1 + a, xy: -b, x, yx: b, yy: 1 + a, y };
}

/**
 * Matches one level to an image. With d = gs - ĝ, the residual is r = d - Qg c, so both E and R r follow from
 * one product of (Qg, R) with d, and the model's texture is never drawn.
 */
export class LevelSearch {
  private readonly mesh: Mesh;
  private readonly level: Level;
  private readonly sampler: TextureSampler;
  private readonly product: TextureProduct;
  /** (Qg, R) Qgᵀ. */
  private readonly crossed: Float32Array[];
  private readonly likeliest: (c: readonly number[]) => number[];

  constructor(kernels: Kernels, mesh: Mesh, level: Level) {
    const { texture, update } = level;
    const stacked = {
      scales: Float32Array.of(...texture.modes.scales, ...update.scales),
      values: new Int8Array(texture.modes.values.length + update.values.length),
    };
    stacked.values.set(texture.modes.values);
    stacked.values.set(update.values, texture.modes.values.length);
    this.mesh = mesh;
    this.level = level;
    this.sampler = new TextureSampler(kernels, mesh, level.plan);
    this.product = new TextureProduct(kernels, stacked, texture.mean);
    this.likeliest = likeliestFor(level.shape);
    using _ = kernels.heap.scope();
    const modes = dequantise(kernels, texture.modes);
    this.crossed = rowsOf(kernels, product(kernels, dequantise(kernels, stacked), transposed(modes)));
  }

  /** Starts from the mean appearance. */
  fromPose(view: View, pose: Affine): Match {
    const c = this.level.shape.modes.map(() => 0);
    return this.descend(view, this.estimate(view, pose, c));
  }

  fromShape(view: View, shape: Shape): Match {
    const pose = fitSimilarity(this.mesh.reference, shape);
    return this.descend(view, this.nearest(view, pose, transformShape(invert(pose), shape)));
  }

  private descend(view: View, start: Estimate): Match {
    const { regressed, shape: model } = this.level;
    // A regressed step is mostly right even where E rises, so the first is taken on trust.
    let best = (regressed && this.improved(view, { ...start, error: Infinity })) || start;
    for (let left = MAX_ITERATIONS[regressed ? 'regressed' : 'published']; left > 0; left--) {
      const last = best;
      best = this.improved(view, last) ?? last;
      if (!(best.error < (1 - LEAST_GAIN) * last.error)) break;
    }
    const shape = Float64Array.from(instanceOf(model, best.c));
    return {
      shape: transformShape(best.pose, shape, shape),
      error: best.error,
      rarity: dot(best.c, best.c) / best.c.length,
    };
  }

  /** p + κ δp for the first κ that lowers E. */
  private improved(view: View, from: Estimate): Estimate | undefined {
    const c = this.level.regressed ? this.likeliest(from.c) : from.c;
    const step = this.crossed.slice(c.length).map((row, i) => dot(row, c) - from.products[c.length + i]!);
    for (const size of STEP_SIZES) {
      const scaled = step.map((value) => size * value);
      const moved = c.map((value, k) => clamp(value + scaled[POSE_PARAMETERS + k]!, -MODE_LIMIT, MODE_LIMIT));
      const next = this.estimate(view, compose(from.pose, poseStep(scaled)), moved);
      if (next.error < from.error) return next;
    }
    return undefined;
  }

  private estimate(view: View, pose: Affine, c: number[]): Estimate {
    const shape = instanceOf(this.level.shape, c);
    if (this.level.regressed) return this.nearest(view, pose, shape);
    return this.judged(pose, c, this.product.of(this.sampler.sample(view, pose, shape)));
  }

  /** The c nearest to a shape and to the texture under it. The weighted modes are orthogonal. */
  private nearest(view: View, pose: Affine, aligned: ArrayLike<number>): Estimate {
    const { shape, shapeWeight } = this.level;
    const seen = this.product.of(this.sampler.sample(view, pose, aligned));
    const deviation = shape.mean.map((mean, i) => aligned[i]! - mean);
    const weight = shapeWeight ** 2;
    const c = shape.modes.map(
      (mode, k) =>
        (weight * dot(mode, deviation) + seen.products[k]!) /
        (weight * dot(mode, mode) + this.crossed[k]![k]!),
    );
    return this.judged(pose, c, seen);
  }

  private judged(pose: Affine, c: number[], { products, squares }: Products): Estimate {
    const explained = c.reduce(
      (sum, value, k) => sum + value * (2 * products[k]! - dot(this.crossed[k]!, c)),
      0,
    );
    return { pose, c, products, squares, error: (squares - explained) / this.level.texture.mean.length };
  }
}
