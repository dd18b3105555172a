import { Matrix, pseudoInverse } from 'ml-matrix';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { dot } from '../../linalg/dot.ts';
import { product, transposed } from '../../linalg/matrix.ts';
import { instanceOf, type PcaModel } from '../../linalg/pca.ts';
import { dequantise } from '../../linalg/quantised.ts';
import { rowsOf } from '../../linalg/truncated-pca.ts';
import { clamp } from '../../numbers.ts';
import { compose, invert, transformShape, type Affine } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import type { Shape } from '../../shapes/shape.ts';
import { POSE_PARAMETERS, type AamSettings, type Level, type Mesh } from './model.ts';
import { TextureProduct, type Products } from './texture-product.ts';
import { TextureSampler } from './texture-sampler.ts';

export interface Match {
  shape: Shape<'image'>;
  /** E, the mean square of r. */
  error: number;
  /** The mean square of c, which is about 1 for a face. */
  mahalanobis: number;
}

type Pose = Affine<'canonical', 'image'>;

/** The parameters p, with their error in the image. */
interface Estimate extends Products {
  pose: Pose;
  c: number[];
  error: number;
}

/**
 * Projects c onto the shortest c with the same shape, whose texture is the most probable one for that shape. The
 * residual against it keeps what the texture says about the shape, which a well-fitted texture would absorb.
 */
export function minimumNormProjector({ modes }: PcaModel): (c: readonly number[]) => number[] {
  const shapes = new Matrix(modes.map((mode) => [...mode]));
  const projector = shapes.mmul(pseudoInverse(shapes, 1e-6)).to2DArray();
  return (c) => projector.map((row) => dot(row, c));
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
  private readonly settings: AamSettings;
  private readonly sampler: TextureSampler;
  private readonly product: TextureProduct;
  /** (Qg, R) Qgᵀ. */
  private readonly crossed: Float32Array[];
  private readonly minimumNorm: (c: readonly number[]) => number[];

  constructor(kernels: Kernels, mesh: Mesh, level: Level, settings: AamSettings) {
    const { texture, update } = level;
    const stacked = {
      scales: Float32Array.of(...texture.modes.scales, ...update.scales),
      values: new Int8Array(texture.modes.values.length + update.values.length),
    };
    stacked.values.set(texture.modes.values);
    stacked.values.set(update.values, texture.modes.values.length);
    this.mesh = mesh;
    this.level = level;
    this.settings = settings;
    this.sampler = new TextureSampler(kernels, mesh, level.plan);
    this.product = new TextureProduct(kernels, stacked, texture.mean);
    this.minimumNorm = minimumNormProjector(level.shape);
    using _ = kernels.heap.scope();
    const modes = dequantise(kernels, texture.modes);
    this.crossed = rowsOf(kernels, product(kernels, dequantise(kernels, stacked), transposed(modes)));
  }

  /** Starts from the mean appearance. */
  fromPose(image: WarpedImage, pose: Pose): Match {
    const c = this.level.shape.modes.map(() => 0);
    return this.descend(image, this.estimate(image, pose, c));
  }

  fromShape(image: WarpedImage, shape: Shape<'image'>): Match {
    const pose = fitSimilarity(this.mesh.reference, shape);
    return this.descend(image, this.project(image, pose, transformShape(invert(pose), shape)));
  }

  private descend(image: WarpedImage, start: Estimate): Match {
    const { regressed, shape: model } = this.level;
    const { maxIterations, minImprovement } = this.settings;
    // A regressed step is usually right even where E rises, so the first is always taken.
    let best = (regressed && this.lineSearch(image, { ...start, error: Infinity })) || start;
    for (let left = maxIterations[regressed ? 'regressed' : 'published']; left > 0; left--) {
      const last = best;
      best = this.lineSearch(image, last) ?? last;
      if (!(best.error < (1 - minImprovement) * last.error)) break;
    }
    const shape = Float64Array.from(instanceOf(model, best.c));
    return {
      shape: transformShape(best.pose, shape, shape),
      error: best.error,
      mahalanobis: dot(best.c, best.c) / best.c.length,
    };
  }

  /** Gives p + κ δp for the first κ that lowers E. */
  private lineSearch(image: WarpedImage, from: Estimate): Estimate | undefined {
    const { stepSizes, modeLimit } = this.settings;
    const c = this.level.regressed ? this.minimumNorm(from.c) : from.c;
    const step = this.crossed.slice(c.length).map((row, i) => dot(row, c) - from.products[c.length + i]!);
    for (const size of stepSizes) {
      const scaled = step.map((value) => size * value);
      const moved = c.map((value, k) => clamp(value + scaled[POSE_PARAMETERS + k]!, -modeLimit, modeLimit));
      const next = this.estimate(image, compose(from.pose, poseStep(scaled)), moved);
      if (next.error < from.error) return next;
    }
    return undefined;
  }

  private estimate(image: WarpedImage, pose: Pose, c: number[]): Estimate {
    const shape = instanceOf(this.level.shape, c);
    if (this.level.regressed) return this.project(image, pose, shape);
    return this.withError(pose, c, this.product.of(this.sampler.sample(image, pose, shape)));
  }

  /** The c nearest to a shape and to the texture under it. The weighted modes are orthogonal. */
  private project(image: WarpedImage, pose: Pose, aligned: ArrayLike<number>): Estimate {
    const { shape, shapeWeight } = this.level;
    const sampled = this.product.of(this.sampler.sample(image, pose, aligned));
    const deviation = shape.mean.map((mean, i) => aligned[i]! - mean);
    const weight = shapeWeight ** 2;
    const c = shape.modes.map(
      (mode, k) =>
        (weight * dot(mode, deviation) + sampled.products[k]!) /
        (weight * dot(mode, mode) + this.crossed[k]![k]!),
    );
    return this.withError(pose, c, sampled);
  }

  private withError(pose: Pose, c: number[], { products, squares }: Products): Estimate {
    const explained = c.reduce(
      (sum, value, k) => sum + value * (2 * products[k]! - dot(this.crossed[k]!, c)),
      0,
    );
    return { pose, c, products, squares, error: (squares - explained) / this.level.texture.mean.length };
  }
}
