// Trains the refiner's networks. The perceptrons of one network learn jointly, on the Charbonnier loss (a smoothed
// distance) between each point and its label. Samples start from labels displaced by the cascade's residuals on
// held-out faces, since its residuals on its own training faces are far smaller.
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Random } from '../../../random.ts';
import { IDENTITY } from '../../../shapes/affine.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { stepTo, takeStep } from '../fit/cascade.ts';
import type { ImageCache } from './image-cache.ts';
import {
  NETWORK_BATCH,
  PatchNetworkTrainer,
  writeDistanceGradient,
  type NetworkLayout,
  type TrainableNetwork,
} from './patch-network-trainer.ts';
import { drawSample, type Workspace } from './samples.ts';

/** An output of 1 is about a pixel. */
export const REFINER_LAYOUT: NetworkLayout = { units: 48, points: 16, reach: 0.06, unit: 0.01 };
const SCHEDULE = { rate: 0.008, decay: 0.3 };
/** In face units. The loss is quadratic below about this distance. */
const LOSS_SMOOTHING = 0.005;
/** It is milder than the stages' augmentation, as the refiner only has to improve fits that are already good. */
const AUGMENTATION = { located: 1, zoom: 0.06, turn: 0.07, degraded: 0.1, blur: 0.1, stretch: 0.04 };
/** The residuals come from harder samples than real faces are, and whole ones would make the refiner overshoot. */
const RESIDUAL_SHARE = 0.9;

export class RefinerTrainer {
  private readonly workspace: Workspace;
  private readonly images: ImageCache;
  private readonly trainer: PatchNetworkTrainer;

  constructor(kernels: Kernels, workspace: Workspace, images: ImageCache, network: TrainableNetwork) {
    this.workspace = workspace;
    this.images = images;
    this.trainer = new PatchNetworkTrainer(kernels, network, workspace.plan.meanShape);
  }

  learnBatch(batch: number, residuals: readonly Shape[], random: Random): void {
    const schedule = { ...SCHEDULE, steps: this.workspace.plan.refiner.batches };
    const targets = this.feedBatch(residuals, random);
    this.trainer
      .forward()
      .forEach((step, sample) => writeDistanceGradient(step, targets[sample]!, LOSS_SMOOTHING));
    this.trainer.learn(batch, schedule);
  }

  /** Returns the target step of each sample. */
  private feedBatch(residuals: readonly Shape[], random: Random): Shape[] {
    const { images } = this;
    const { plan, set } = this.workspace;
    const augmentation = { ...plan.augmentation, ...AUGMENTATION };
    // Each batch has a seed of its own, so that no sample comes twice.
    const reseeded = { ...plan, seed: random.below(2 ** 31) };
    let first = 0;
    return Array.from({ length: NETWORK_BATCH }, (_, sample) => {
      // A sample and its mirror image share the cost of loading their face.
      if (sample % 2 === 0) first = 2 * random.below((set.faces * plan.samplesPerFace) >> 1);
      const { image, label } = drawSample(reseeded, set, augmentation, first + (sample % 2), images);
      // The face stays as the sample zoomed and turned it, which makes up for having few people.
      const fit = { shape: label.slice(), frame: IDENTITY };
      const share = random.unit() < 0.5 ? -RESIDUAL_SHARE : RESIDUAL_SHARE;
      const displacement = residuals[random.below(residuals.length)]!.map((value) => share * value);
      takeStep(fit, displacement);
      this.trainer.feed(sample, image, fit);
      return stepTo(label, fit);
    });
  }
}
