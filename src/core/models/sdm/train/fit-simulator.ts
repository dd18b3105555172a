// Simulates finished fits, good and bad, whose errors are known. They train and calibrate the confidence estimator,
// and their residuals give the refiner its starts.
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Random } from '../../../random.ts';
import { scaleOf, transformShape } from '../../../shapes/affine.ts';
import { normalisingLength } from '../../../shapes/normalising-length.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { pointCount, type Shape } from '../../../shapes/shape.ts';
import { fitAt, loadCascade, startAt, stepTo, type Cascade, type Fit } from '../fit/cascade.ts';
import { ConfidenceFeatures, driftOf } from '../fit/confidence-estimator.ts';
import type { TrainedStage } from '../fit/model.ts';
import type { ImageCache } from './image-cache.ts';
import { NegativeSampler } from './negative-sampler.ts';
import type { TrainingPlan } from './plan.ts';
import { drawSample, drawStart, randomSimilarity, type TrainingSet } from './samples.ts';

/** Each kind is drawn as often as it is listed. A lost fit starts far off, and a displaced one is moved at its end. */
const KINDS = [
  'usual',
  'usual',
  'degraded',
  'degraded',
  'lost',
  'lost',
  'displaced',
  'negative',
  'negative',
] as const;
const LOST_SPREAD = 0.3;
const MAX_DISPLACEMENT = 0.1;

export interface TrainedCascade {
  locator: TrainedStage[];
  stages: TrainedStage[];
}

export interface Trial {
  kind: (typeof KINDS)[number];
  image: WarpedImage;
  label: Shape;
  shape: Shape;
  /** (1 + p), as from `errorsOf`. They are infinite for a negative. */
  errors: number[];
}

/** (1 + p): the mean error and then each point's, in NME's unit or, failing that, in the label's face units. */
export function errorsOf(shape: Shape, label: Shape, { meanShape, scheme }: TrainingPlan): number[] {
  const size = scaleOf(fitSimilarity(meanShape, label));
  // A stray profile's eye corners may coincide.
  const unit = scheme ? Math.max(size / 2, normalisingLength(label, scheme)) : size;
  const errors = [0];
  for (let i = 0; i < shape.length; i += 2) {
    const error = Math.sqrt((shape[i]! - label[i]!) ** 2 + (shape[i + 1]! - label[i + 1]!) ** 2) / unit;
    errors.push(error);
    errors[0]! += error / pointCount(shape);
  }
  return errors;
}

export class FitSimulator {
  private readonly plan: TrainingPlan;
  private readonly set: TrainingSet;
  private readonly images: ImageCache;
  private readonly locator: Cascade;
  private readonly cascade: Cascade;
  private readonly extractor: ConfidenceFeatures;
  private readonly negatives: NegativeSampler;

  constructor(
    kernels: Kernels,
    plan: TrainingPlan,
    set: TrainingSet,
    images: ImageCache,
    trained: TrainedCascade,
  ) {
    this.plan = plan;
    this.set = set;
    this.images = images;
    this.locator = loadCascade(kernels, trained.locator, plan.meanShape);
    this.cascade = loadCascade(kernels, trained.stages, plan.meanShape);
    this.extractor = new ConfidenceFeatures(kernels, plan.confidence, this.locator, plan);
    this.negatives = new NegativeSampler(kernels);
  }

  /** Fits sample number `index`. */
  run(index: number): Trial {
    const { plan, set } = this;
    const { augmentation } = plan;
    const kind = KINDS[new Random(~plan.seed, index).below(KINDS.length)]!;
    const degraded = kind === 'usual' ? augmentation.degraded : kind === 'degraded' ? 1 : 0.3;
    const sample = drawSample(plan, set, { ...augmentation, degraded }, index, this.images);
    const { random, label } = sample;
    const image = kind === 'negative' ? this.negatives.draw(sample.image, random) : sample.image;
    const fit =
      kind === 'lost' || kind === 'negative'
        ? this.distantStart(image, random)
        : drawStart(plan, set, sample);
    const { shape } = this.cascade.run(image, fit);
    if (kind === 'displaced') {
      const spread = MAX_DISPLACEMENT * random.unit();
      transformShape(randomSimilarity(random, spread, spread, spread), shape, shape);
    }
    const errors = errorsOf(shape, label, plan);
    return { kind, image, label, shape, errors: kind === 'negative' ? errors.fill(Infinity) : errors };
  }

  /** The drift that the predictor would measure if it refitted this face. */
  drift({ image, shape }: Trial): number {
    const { meanShape } = this.plan;
    const fit = this.cascade.run(image, startAt(fitSimilarity(meanShape, shape), meanShape));
    return driftOf(fit.shape.slice(), this.cascade.run(image, fit));
  }

  /** The step from a trial's fit to its label. */
  residual({ shape, label }: Trial): Shape {
    return stepTo(label, fitAt(shape, this.plan.meanShape));
  }

  /** The confidence estimator's features, which the next call overwrites. */
  features({ image, shape }: Trial): Int8Array {
    return this.extractor.extract(image, shape);
  }

  /** Half of these pass through the locator, which finds the most face-like spot, as after a false detection. */
  private distantStart(image: WarpedImage, random: Random): Fit {
    const frame = randomSimilarity(random, LOST_SPREAD, LOST_SPREAD, LOST_SPREAD);
    return startAt(random.unit() < 0.5 ? frame : this.locator.locate(image, frame), this.plan.meanShape);
  }
}
