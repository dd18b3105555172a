// The cascade of the Supervised Descent Method (Xiong and De la Torre, 2013). Each stage extracts features φ around
// the current shape x, and takes the step x := x + R φ that its regressor R has learnt. The cascade is handed its
// feature extractors and regressors, and knows nothing of confidence or of subjects.
// A shape has 2p coordinates, for p points. In face units, the outer eye corners of the mean shape are 1 apart.
import { FaceFeatures, type WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { compose, invert, transformShape, type Affine } from '../../../shapes/affine.ts';
import { fitRotation, fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { Alignment, StagePlan, TrainedStage } from './model.ts';
import { Regressor } from './regressor.ts';

/** A fit in progress. Stages change it in place. */
export interface Fit {
  /** (2p), in the image's coordinates. */
  shape: Shape;
  /** From face units to the image: the pose of the canonical image. */
  frame: Affine;
}

/** Aligns the canonical image with a fit, which updates the fit's frame, and computes the features there. */
export class FeatureExtractor {
  /** (n): the features that were last extracted. */
  readonly features: Int8Array;
  /** (2p): the shape that they were extracted at, in face units. */
  readonly canonical: Shape;
  private readonly faceFeatures: FaceFeatures;
  private readonly align: Alignment;
  private readonly mean: Shape;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.faceFeatures = new FaceFeatures(kernels, plan, mean);
    this.features = kernels.heap.zeros(Int8Array, this.faceFeatures.length);
    this.align = plan.align;
    this.mean = mean;
    this.canonical = new Float64Array(mean.length);
  }

  extract(image: WarpedImage, fit: Fit, features: Int8Array = this.features): Int8Array {
    const { mean, canonical } = this;
    if (this.align === 'similarity') fit.frame = fitSimilarity(mean, fit.shape);
    if (this.align === 'rotation') {
      const rotation = fitRotation(transformShape(invert(fit.frame), fit.shape, canonical), mean);
      fit.frame = compose(fit.frame, invert(rotation));
    }
    this.faceFeatures.describe(
      image,
      fit.frame,
      transformShape(invert(fit.frame), fit.shape, canonical),
      features,
    );
    return features;
  }
}

export class Stage {
  readonly extractor: FeatureExtractor;
  readonly regressor: Regressor;

  constructor(extractor: FeatureExtractor, regressor: Regressor) {
    this.extractor = extractor;
    this.regressor = regressor;
  }

  /** Returns R φ, which the next call overwrites. */
  predict(image: WarpedImage, fit: Fit): Float32Array {
    return this.regressor.apply(this.extractor.extract(image, fit));
  }

  advance(image: WarpedImage, fit: Fit): void {
    takeStep(fit, this.predict(image, fit));
  }
}

export type AfterStage = (stage: number, fit: Fit) => void;

export class Cascade<Step extends Pick<Stage, 'advance'> = Stage> {
  readonly stages: Step[];
  private readonly mean: Shape;

  constructor(stages: Step[], mean: Shape) {
    this.stages = stages;
    this.mean = mean;
  }

  /** Runs every stage once, and returns `fit`, which it changes in place. */
  run(image: WarpedImage, fit: Fit, afterStage?: AfterStage): Fit {
    this.stages.forEach((stage, index) => {
      stage.advance(image, fit);
      afterStage?.(index, fit);
    });
    return fit;
  }

  /** The pose of the shape that the stages reach from the mean shape in `frame`. */
  locate(image: WarpedImage, frame: Affine): Affine {
    return fitSimilarity(this.mean, this.run(image, startAt(frame, this.mean)).shape);
  }
}

export function loadStage(kernels: Kernels, { plan, regressor }: TrainedStage, mean: Shape): Stage {
  return new Stage(new FeatureExtractor(kernels, plan, mean), new Regressor(kernels, regressor));
}

export function loadCascade(kernels: Kernels, stages: readonly TrainedStage[], mean: Shape): Cascade {
  const loaded = stages.map((stage) => loadStage(kernels, stage, mean));
  return new Cascade(loaded, mean);
}

/** `step` is (2p), in face units. */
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

/** A fit that stands at `shape`, in the frame that aligns the mean shape with it. */
export function fitAt(shape: Shape, mean: Shape): Fit {
  return { shape, frame: fitSimilarity(mean, shape) };
}
