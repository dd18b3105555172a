import { FaceFeatures, type WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { compose, invert, transformShape, type Affine } from '../../../shapes/affine.ts';
import { fitRotation, fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { Alignment, StagePlan, TrainedStage } from './model.ts';
import { Regressor } from './regressor.ts';

/** A fit in progress. Stages change it in place. */
export interface Fit {
  /** In the view's coordinates. */
  shape: Shape;
  /** From face units to the view: the pose of the canonical image. */
  frame: Affine;
}

/** The first half of a stage: lines the canonical image up, and describes the fit in it. */
export class FeatureExtractor {
  /** What the last `observe` saw. */
  readonly features: Int8Array;
  private readonly faceFeatures: FaceFeatures;
  private readonly align: Alignment;
  private readonly mean: Shape;
  private readonly canonical: Shape;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.faceFeatures = new FaceFeatures(kernels, plan, mean);
    this.features = kernels.heap.zeros(Int8Array, this.faceFeatures.length);
    this.align = plan.align;
    this.mean = mean;
    this.canonical = new Float64Array(mean.length);
  }

  extract(view: WarpedImage, fit: Fit, features: Int8Array = this.features): Int8Array {
    const { mean, canonical } = this;
    if (this.align === 'similarity') fit.frame = fitSimilarity(mean, fit.shape);
    if (this.align === 'rotation') {
      const rotation = fitRotation(transformShape(invert(fit.frame), fit.shape, canonical), mean);
      fit.frame = compose(fit.frame, invert(rotation));
    }
    this.faceFeatures.describe(
      view,
      fit.frame,
      transformShape(invert(fit.frame), fit.shape, canonical),
      features,
    );
    return features;
  }
}

/** x := x + R φ. */
export class Stage {
  readonly extractor: FeatureExtractor;
  readonly regressor: Regressor;

  constructor(kernels: Kernels, { plan, regressor }: TrainedStage, mean: Shape) {
    this.extractor = new FeatureExtractor(kernels, plan, mean);
    this.regressor = new Regressor(kernels, regressor);
  }

  predict(view: WarpedImage, fit: Fit): Float32Array {
    return this.regressor.apply(this.extractor.extract(view, fit));
  }

  advance(view: WarpedImage, fit: Fit): void {
    takeStep(fit, this.predict(view, fit));
  }
}

/** `step` is in face units. */
export function takeStep({ shape, frame: { xx, xy, yx, yy } }: Fit, step: ArrayLike<number>): void {
  for (let i = 0; i < shape.length; i += 2) {
    shape[i]! += xx * step[i]! + xy * step[i + 1]!;
    shape[i + 1]! += yx * step[i]! + yy * step[i + 1]!;
  }
}

/** The step, in face units, that takes a fit to `target`. */
export function stepTo(target: Shape, { shape, frame }: Fit): Shape {
  const step = new Float64Array(shape.length);
  for (let i = 0; i < step.length; i++) step[i] = target[i]! - shape[i]!;
  return transformShape(invert({ ...frame, x: 0, y: 0 }), step, step);
}

export function startAt(frame: Affine, mean: Shape): Fit {
  return { frame, shape: transformShape(frame, mean) };
}
