// Trains the refiner's networks. The perceptrons of one network learn jointly, on the Charbonnier loss (a smoothed
// distance) between each point and its label. Samples start from labels displaced by the cascade's residuals on
// held-out faces, since its residuals on its own training faces are far smaller.
import { descriptorLength } from '../../../features/descriptor.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import {
  initialiseLayers,
  PerceptronTrainer,
  type TrainableLayer,
} from '../../../networks/perceptron-trainer.ts';
import type { Random } from '../../../random.ts';
import { IDENTITY } from '../../../shapes/affine.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import { stepTo, takeStep } from '../fit/cascade.ts';
import type { RefinerNetwork, StagePlan } from '../fit/model.ts';
import { PatchFeatures } from '../fit/refiner.ts';
import type { ImageCache } from './image-cache.ts';
import { REFINER_BATCH } from './plan.ts';
import { drawSample, type Workspace } from './samples.ts';

/** An output of 1 stands for this many face units, which is about a pixel. */
const OUTPUT_UNIT = 0.01;
const UNITS = 48;
/** How many points a patch moves. */
const MOVED_POINTS = 16;
/** In face units: a patch has half its influence on a point this far away. */
const REACH = 0.06;

/** A network in training. It is plain data, so any thread can take it up. */
export interface TrainableNetwork {
  plan: StagePlan;
  /** Output i, times `influences[i]`, moves coordinate `moved[i]` of the shape. */
  patches: { moved: number[]; influences: number[]; layers: TrainableLayer[] }[];
}

export function initialiseNetwork(
  kernels: Kernels,
  plan: StagePlan,
  mean: Shape,
  random: Random,
): TrainableNetwork {
  const patches = plan.points.map((patch) => {
    const gap = (point: number): number => distance(pointAt(mean, point), pointAt(mean, patch));
    const near = span(0, pointCount(mean) - 1).sort((a, b) => gap(a) - gap(b));
    const moved = near.slice(0, MOVED_POINTS).flatMap((point) => [2 * point, 2 * point + 1]);
    const influences = moved.map((coordinate) => OUTPUT_UNIT / (1 + (gap(coordinate >> 1) / REACH) ** 2));
    const widths = [descriptorLength(plan.descriptor), UNITS, moved.length];
    return {
      moved,
      influences,
      layers: initialiseLayers(kernels, widths, REFINER_BATCH, random),
    };
  });
  return { plan, patches };
}

export function finishNetwork(kernels: Kernels, { plan, patches }: TrainableNetwork): RefinerNetwork {
  return {
    plan,
    patches: patches.map(({ moved, influences, layers }) => {
      const { first, further } = new PerceptronTrainer(kernels, layers).perceptron;
      const weighed = (values: Float32Array): Float32Array =>
        values.map((value, i) => value * influences[i % influences.length]!);
      const last = further.map(({ weights, biases }) => ({
        weights: weighed(weights),
        biases: weighed(biases),
      }));
      return { moved, perceptron: { first, further: last } };
    }),
  };
}

const SCHEDULE = { rate: 0.008, decay: 0.3 };
/** In face units. The loss is quadratic below about this distance. */
const LOSS_SMOOTHING = 0.005;
/** It is milder than the stages' augmentation, as the refiner only has to improve fits that are already good. */
const AUGMENTATION = { located: 1, zoom: 0.06, turn: 0.07, degraded: 0.1, blur: 0.1, stretch: 0.04 };
/** The residuals come from harder samples than real faces are, and whole ones would make the refiner overshoot. */
const RESIDUAL_SHARE = 0.9;

interface PatchTrainer {
  moved: number[];
  influences: number[];
  trainer: PerceptronTrainer;
}

/**
 * Runs the perceptrons forward, and leaves the loss's gradient in place of their outputs. `steps` holds the target
 * step (2p) of each sample, and is overwritten.
 */
export function writeLossGradient(perceptrons: readonly PatchTrainer[], steps: readonly Shape[]): void {
  const outputs = perceptrons.map(({ moved, influences, trainer }) => {
    const moves = trainer.forward();
    let at = 0;
    for (const step of steps)
      for (let i = 0; i < moved.length; i++) step[moved[i]!]! -= influences[i]! * moves[at++]!;
    return moves;
  });
  for (const rest of steps) {
    for (let i = 0; i < rest.length; i += 2) {
      const factor = -1 / OUTPUT_UNIT / Math.sqrt(rest[i]! ** 2 + rest[i + 1]! ** 2 + LOSS_SMOOTHING ** 2);
      rest[i]! *= factor;
      rest[i + 1]! *= factor;
    }
  }
  perceptrons.forEach(({ moved, influences }, patch) => {
    const own = outputs[patch]!;
    let at = 0;
    for (const gradient of steps)
      for (let i = 0; i < moved.length; i++) own[at++] = influences[i]! * gradient[moved[i]!]!;
  });
}

export class RefinerTrainer {
  private readonly workspace: Workspace;
  private readonly images: ImageCache;
  private readonly patches: PatchFeatures;
  private readonly perceptrons: PatchTrainer[];

  constructor(kernels: Kernels, workspace: Workspace, images: ImageCache, network: TrainableNetwork) {
    this.workspace = workspace;
    this.images = images;
    this.patches = new PatchFeatures(kernels, network.plan, workspace.plan.meanShape);
    this.perceptrons = network.patches.map((patch) => ({
      ...patch,
      trainer: new PerceptronTrainer(kernels, patch.layers),
    }));
  }

  learnBatch(batch: number, residuals: readonly Shape[], random: Random): void {
    const schedule = { ...SCHEDULE, steps: this.workspace.plan.refiner.batches };
    writeLossGradient(this.perceptrons, this.feedBatch(residuals, random));
    for (const { trainer } of this.perceptrons) trainer.learn(batch, schedule);
  }

  /** Returns the target step of each sample. */
  private feedBatch(residuals: readonly Shape[], random: Random): Shape[] {
    const { patches, images } = this;
    const { plan, set } = this.workspace;
    const augmentation = { ...plan.augmentation, ...AUGMENTATION };
    // Each batch has a seed of its own, so that no sample comes twice.
    const reseeded = { ...plan, seed: random.below(2 ** 31) };
    let first = 0;
    return Array.from({ length: REFINER_BATCH }, (_, sample) => {
      // A sample and its mirror image share the cost of loading their face.
      if (sample % 2 === 0) first = 2 * random.below((set.faces * plan.samplesPerFace) >> 1);
      const { image, label } = drawSample(reseeded, set, augmentation, first + (sample % 2), images);
      // The face stays as the sample zoomed and turned it, which makes up for having few people.
      const fit = { shape: label.slice(), frame: IDENTITY };
      const share = random.unit() < 0.5 ? -RESIDUAL_SHARE : RESIDUAL_SHARE;
      const displacement = residuals[random.below(residuals.length)]!.map((value) => share * value);
      takeStep(fit, displacement);
      patches.extract(image, fit);
      this.perceptrons.forEach(({ trainer }, patch) => trainer.feed(sample, patches.of(patch)));
      return stepTo(label, fit);
    });
  }
}
