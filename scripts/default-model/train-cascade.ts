// Trains the default model's regressors in order: the initialiser's networks, the linear stages, and the refiner.
import { featureCount } from '../../src/core/features/face-features.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import {
  BATCH_SAMPLES,
  createEquations,
  fillGroup,
  finishEquations,
  SAMPLE_GROUP,
  stripCount,
  sumStrip,
} from '../../src/core/linalg/normal-equations.ts';
import {
  FeatureExtractor,
  fitAt,
  startAt,
  stepTo,
  takeStep,
  type Fit,
  type Stage,
} from '../../src/core/models/sdm/fit/cascade.ts';
import type { PatchNetworkData, StageData } from '../../src/core/models/sdm/fit/model.ts';
import {
  initialiseNetwork,
  NETWORK_BATCH,
  PatchNetworkTrainer,
  writeDistanceGradient,
} from '../../src/core/models/sdm/train/patch-network-trainer.ts';
import { KEPT_STEPS, randomSimilarity } from '../../src/core/models/sdm/train/samples.ts';
import { priorOf, solveRegressor } from '../../src/core/models/sdm/train/solve-stage.ts';
import type { Random } from '../../src/core/random.ts';
import { compose, IDENTITY } from '../../src/core/shapes/affine.ts';
import { pointCount, type Shape } from '../../src/core/shapes/shape.ts';
import { LIDS } from './eyes.ts';
import { stagePlan, type Features, type Chain, type STAGES } from './plan.ts';
import type { Sample, Sampler } from './sampler.ts';

export interface Training {
  kernels: Kernels;
  sampler: Sampler;
  meanShape: Shape;
  random: Random;
}

/** The steps that are already trained, which take a sample to where the next one starts. */
export type Steps = readonly Pick<Stage, 'advance'>[];

/** In a network's units: errors past this weigh ever less, since the next network cannot mend them anyway. */
const OUTLIER = 5;
const KEPT_ERRORS = 512;
/** The length of the whole shape's step, in face units, when each point is about 0.1 away. */
const LOST_STEP = 0.85;

function fitted({ image }: Sample, steps: Steps, meanShape: Shape): Fit {
  const fit = startAt(IDENTITY, meanShape);
  for (const step of steps) step.advance(image, fit);
  return fit;
}

/** Displaces fits by other samples' errors, because unseen faces are fitted worse than training faces. */
function displacer({ meanShape, random }: Training, noise: number): (sample: Sample, fit: Fit) => Fit {
  const errors: Shape[] = [];
  return ({ label, weights }, { shape }) => {
    const fit = fitAt(shape, meanShape);
    const isExact = weights[0] === 1;
    if (isExact)
      errors[errors.length < KEPT_ERRORS ? errors.length : random.below(KEPT_ERRORS)] = stepTo(label, fit);
    const share = noise * random.normal();
    const error = errors[random.below(errors.length)]?.slice();
    if (!error || !share) return fit;
    for (let i = 0; i < error.length; i++) error[i]! *= share;
    takeStep(fit, error);
    return fitAt(shape, meanShape);
  };
}

/** Trains a chain of networks at once. Each starts where the one before it, as it then is, leaves a sample. */
export function trainNetworks(training: Training, before: Steps, phase: Chain): PatchNetworkData[] {
  const { kernels, sampler, meanShape, random } = training;
  using _ = kernels.heap.scope();
  const networks = phase.networks.map((layout) => {
    const plan = stagePlan(layout, meanShape);
    // The trainer sets each frame itself, to jitter it.
    const network = initialiseNetwork(kernels, { ...plan, align: 'none' }, layout, meanShape, random);
    return {
      ...layout,
      plan,
      trainer: new PatchNetworkTrainer(kernels, network, meanShape),
      displace: displacer(training, layout.noise),
    };
  });
  const schedule = { ...phase, steps: Math.ceil(phase.samples / NETWORK_BATCH) };
  for (let batch = 0; batch < schedule.steps; batch++) {
    const samples = sampler.batch(phase);
    let fits = samples.map((sample) => fitted(sample, before, meanShape));
    for (const { trainer, displace, jitter, unit, skipped = 0 } of networks) {
      fits = samples.map((sample, i) => {
        const fit = displace(sample, fits[i]!);
        fit.frame = compose(fit.frame, randomSimilarity(random, 0, jitter, jitter));
        trainer.feed(i, sample.image, fit);
        return fit;
      });
      trainer.forward().forEach((step, i) => {
        const { label, weights } = samples[i]!;
        const target = stepTo(label, fits[i]!);
        if (random.unit() >= skipped) takeStep(fits[i]!, step);
        const gaps = LIDS.map(
          ([upper, lower]) =>
            step[2 * upper + 1]! - target[2 * upper + 1]! - step[2 * lower + 1]! + target[2 * lower + 1]!,
        );
        writeDistanceGradient(
          step,
          target,
          unit / 2,
          (point, gap) => weights[point]! / (1 + gap / (OUTLIER * unit)),
        );
        // A blink moves few points by little, so the gap between the lids has a term of its own in the loss.
        LIDS.forEach(([upper, lower], lid) => {
          const gradient =
            (phase.lidWeight * weights[upper]! * gaps[lid]!) / Math.hypot(gaps[lid]!, 2 * unit);
          step[2 * upper + 1]! += gradient;
          step[2 * lower + 1]! -= gradient;
        });
      });
      trainer.learn(batch, schedule);
    }
  }
  return networks.map(({ trainer, plan }) => ({ ...trainer.trained, plan }));
}

/** A linear stage by ridge regression. Samples that the steps before have lost would only blur it. */
export function trainStage(
  training: Training,
  before: Steps,
  features: Features,
  phase: typeof STAGES,
): StageData {
  const { kernels, sampler, meanShape } = training;
  using _ = kernels.heap.scope();
  const plan = stagePlan(features, meanShape, true);
  const extractor = new FeatureExtractor(kernels, plan, meanShape);
  const equations = createEquations(kernels, featureCount(plan, pointCount(meanShape)), meanShape.length);
  const displace = displacer(training, phase.noise);
  const steps: number[] = [];
  const waiting: Sample[] = [];
  const describe = (_slot: number, into: Int8Array): Shape => {
    for (;;) {
      if (waiting.length === 0) waiting.push(...sampler.batch(phase));
      const sample = waiting.pop()!;
      const fit = displace(sample, fitted(sample, before, meanShape));
      const step = stepTo(sample.label, fit).map((move, i) => (sample.weights[i >> 1] ? move : 0));
      if (Math.hypot(...step) > LOST_STEP) continue;
      extractor.extract(sample.image, fit, into);
      if (steps.length < KEPT_STEPS * step.length) steps.push(...step);
      return step;
    }
  };
  let samples = 0;
  for (; samples < phase.samples; samples += BATCH_SAMPLES) {
    for (let slot = 0; slot < BATCH_SAMPLES; slot += SAMPLE_GROUP)
      fillGroup(kernels, equations, slot, describe);
    for (let strip = 0; strip < stripCount(equations); strip++)
      sumStrip(kernels, equations, BATCH_SAMPLES, strip);
  }
  const moments = finishEquations(kernels, equations);
  const lambda = phase.ridge * samples;
  return {
    plan,
    regressor: solveRegressor(kernels, moments, samples, lambda, { plan, meanShape, reach: phase.reach }),
    prior: priorOf(kernels, moments, lambda),
    steps: Float32Array.from(steps),
  };
}
