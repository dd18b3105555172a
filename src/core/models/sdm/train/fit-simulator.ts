import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { normalisingLength } from '../../../metrics/face-error.ts';
import { Random } from '../../../random.ts';
import { driftOf, ConfidenceFeatures } from '../fit/confidence-estimator.ts';
import type { TrainedStage } from '../fit/model.ts';
import { Stage, startAt, stepTo, type Fit } from '../fit/stage.ts';
import { scaleOf, transformShape } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { pointCount, type Shape } from '../../../shapes/shape.ts';
import { NegativeSampler } from './negative-sampler.ts';
import type { ImageCache } from './image-cache.ts';
import type { TrainingPlan } from './plan.ts';
import { drawSample, drawStart, randomSimilarity, type TrainingSet } from './samples.ts';

/** What the judge has to tell apart, each as often as it is listed. A nudged fit is moved after it has ended. */
const KINDS = ['usual', 'usual', 'spoilt', 'spoilt', 'lost', 'lost', 'nudged', 'decoy', 'decoy'] as const;
const LOST_SPREAD = 0.3;
const WIDEST_NUDGE = 0.1;

export interface TrainedCascade {
  locator: TrainedStage[];
  stages: TrainedStage[];
}

export interface Trial {
  kind: (typeof KINDS)[number];
  view: WarpedImage;
  /** Missing for a decoy. */
  label?: Shape;
  shape: Shape;
}

/** The mean error, then each point's, in NME's unit or, failing that, in the label's face units. */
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

/** Finished fits, good and bad, whose errors are known. */
export class FitSimulator {
  private readonly plan: TrainingPlan;
  private readonly set: TrainingSet;
  private readonly pictures: ImageCache;
  private readonly locator: Stage[];
  private readonly stages: Stage[];
  private readonly evidence: ConfidenceFeatures;
  private readonly negatives: NegativeSampler;

  constructor(
    kernels: Kernels,
    plan: TrainingPlan,
    set: TrainingSet,
    pictures: ImageCache,
    fitter: TrainedCascade,
  ) {
    this.plan = plan;
    this.set = set;
    this.pictures = pictures;
    this.locator = fitter.locator.map((stage) => new Stage(kernels, stage, plan.meanShape));
    this.stages = fitter.stages.map((stage) => new Stage(kernels, stage, plan.meanShape));
    this.evidence = new ConfidenceFeatures(kernels, plan.confidence, this.locator, plan.meanShape);
    this.negatives = new NegativeSampler(kernels);
  }

  /** On sample number `index`. */
  run(index: number): Trial {
    const { plan, set } = this;
    const { augmentation: disturbance } = plan;
    const kind = KINDS[new Random(~plan.seed, index).below(KINDS.length)]!;
    const spoilt = kind === 'usual' ? disturbance.degraded : kind === 'spoilt' ? 1 : 0.3;
    const sample = drawSample(plan, set, { ...disturbance, degraded: spoilt }, index, this.pictures);
    const { random } = sample;
    const view = kind === 'decoy' ? this.negatives.draw(sample.view, random) : sample.view;
    const fit =
      kind === 'lost' || kind === 'decoy' ? this.strayStart(view, random) : drawStart(plan, set, sample);
    const { shape } = this.sweep(view, fit);
    if (kind === 'nudged') {
      const spread = WIDEST_NUDGE * random.unit();
      transformShape(randomSimilarity(random, spread, spread, spread), shape, shape);
    }
    return { kind, view, label: kind === 'decoy' ? undefined : sample.label, shape };
  }

  /** What `Cascade.review` would measure. */
  drift({ view, shape }: Trial): number {
    const { meanShape } = this.plan;
    const fit = this.sweep(view, startAt(fitSimilarity(meanShape, shape), meanShape));
    return driftOf(fit.shape.slice(), this.sweep(view, fit));
  }

  /** The step from a trial's fit to its label. */
  residual({ shape, label }: Trial): Shape {
    return stepTo(label!, { shape, frame: fitSimilarity(this.plan.meanShape, shape) });
  }

  /** The evidence is overwritten by the next call. */
  examine({ view, label, shape }: Trial): { evidence: Int8Array; errors: number[] } {
    const errors = label
      ? errorsOf(shape, label, this.plan)
      : Array<number>(1 + pointCount(shape)).fill(Infinity);
    return { evidence: this.evidence.extract(view, shape), errors };
  }

  private sweep(view: WarpedImage, fit: Fit): Fit {
    for (const stage of this.stages) stage.advance(view, fit);
    return fit;
  }

  /** Half go through the locator, which finds the most face-like spot, as it does after a false detection. */
  private strayStart(view: WarpedImage, random: Random): Fit {
    const { meanShape } = this.plan;
    const fit = startAt(randomSimilarity(random, LOST_SPREAD, LOST_SPREAD, LOST_SPREAD), meanShape);
    if (random.unit() < 0.5) return fit;
    for (const stage of this.locator) stage.advance(view, fit);
    return startAt(fitSimilarity(meanShape, fit.shape), meanShape);
  }
}
