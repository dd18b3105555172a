// Trains the network that scores the default model's fits, on fits that succeed, fail, or lie on no face at all.
import type { WarpedImage } from '../../src/core/features/face-features.ts';
import { DEGREE } from '../../src/core/head-geometry/angles.ts';
import { fitAt, startAt } from '../../src/core/models/sdm/fit/cascade.ts';
import type { ConfidenceData, PatchNetworkData, SdmModel } from '../../src/core/models/sdm/fit/model.ts';
import { PatchNetwork } from '../../src/core/models/sdm/fit/patch-network.ts';
import { SdmPredictor } from '../../src/core/models/sdm/fit/predictor.ts';
import {
  calibrateConfidence,
  scoreTarget,
  type ScoredTrial,
} from '../../src/core/models/sdm/train/calibration.ts';
import { NegativeSampler } from '../../src/core/models/sdm/train/negative-sampler.ts';
import {
  initialiseNetwork,
  NETWORK_BATCH,
  PatchNetworkTrainer,
} from '../../src/core/models/sdm/train/patch-network-trainer.ts';
import { randomSimilarity } from '../../src/core/models/sdm/train/samples.ts';
import { clamp, sum } from '../../src/core/numbers.ts';
import { compose, IDENTITY, similarity, transformShape } from '../../src/core/shapes/affine.ts';
import { distance, pointAt, pointCount, type Shape } from '../../src/core/shapes/shape.ts';
import { stagePlan, type CONFIDENCE } from './plan.ts';
import type { Sample, Sampler } from './sampler.ts';
import type { Steps, Training } from './train-cascade.ts';

/** In parts. A hasty fit leaves out some steps, and an upturned one starts at a right angle or more to the face. */
const KINDS = { usual: 9, hasty: 3, lost: 3, displaced: 1, upturned: 2, negative: 2 };
const LOST_SPREAD = 0.35;
const MAX_DISPLACEMENT = 0.1;
/** The Huber loss is linear past this difference in logarithmic error, or in radians of yaw. */
const HUBER = 0.3;
/** The weights in the loss, against that of one point. */
const WEIGHTS = { face: 30, yaw: 10 };
const CALIBRATION_BATCHES = 120;

interface Trial {
  image: WarpedImage;
  shape: Shape;
  /** The mean error and then each point's. */
  errors: number[];
  isFair: boolean;
}

function simulator({ kernels, meanShape, random }: Training, steps: Steps): (sample: Sample) => Trial {
  const negatives = new NegativeSampler(kernels);
  const kinds = Object.entries(KINDS).flatMap(([kind, parts]) => Array<string>(parts).fill(kind));
  return ({ image: face, label, weights, unit }) => {
    const kind = kinds[random.below(kinds.length)]!;
    const image = kind === 'negative' ? negatives.draw(face, random) : face;
    const spread = kind === 'lost' ? LOST_SPREAD : 0;
    const turn = similarity(1, kind === 'upturned' ? Math.PI + random.within(100 * DEGREE) : 0);
    const fit = startAt(compose(turn, randomSimilarity(random, spread, spread, spread)), meanShape);
    const skipped = kind === 'hasty' ? 1 + random.below(3) : 0;
    for (const step of steps.slice(skipped)) step.advance(image, fit);
    const shift = kind === 'displaced' ? MAX_DISPLACEMENT * random.unit() : 0;
    const shape = transformShape(shift ? randomSimilarity(random, shift, shift, shift) : IDENTITY, fit.shape);
    const gaps = weights.map((_, point) =>
      kind === 'negative' ? Infinity : distance(pointAt(shape, point), pointAt(label, point)) / unit,
    );
    const mean = sum(gaps.map((gap, point) => (weights[point] ? weights[point] * gap : 0))) / sum(weights);
    return { image, shape, errors: [mean, ...gaps], isFair: kind === 'usual' };
  };
}

export function trainConfidence(
  training: Training,
  steps: Steps,
  phase: typeof CONFIDENCE,
): PatchNetworkData {
  const { kernels, sampler, meanShape, random } = training;
  using _ = kernels.heap.scope();
  const outputs = { count: 2 + pointCount(meanShape), of: (point: number) => [1 + point] };
  const network = initialiseNetwork(
    kernels,
    stagePlan(phase.network, meanShape),
    { ...phase.network, outputs },
    meanShape,
    random,
  );
  const trainer = new PatchNetworkTrainer(kernels, network, meanShape);
  const simulate = simulator(training, steps);
  const schedule = { ...phase, steps: Math.ceil(phase.samples / NETWORK_BATCH) };
  const huber = (difference: number): number => clamp(difference / HUBER, -1, 1);
  for (let batch = 0; batch < schedule.steps; batch++) {
    const samples = sampler.batch(phase);
    const trials = samples.map(simulate);
    trials.forEach(({ image, shape }, i) => trainer.feed(i, image, fitAt(shape, meanShape)));
    trainer.forward().forEach((scores, i) => {
      const [{ errors }, { weights, yaw }] = [trials[i]!, samples[i]!];
      errors.forEach(
        (error, at) =>
          (scores[at] = (weights[at - 1] ?? WEIGHTS.face) * huber(scores[at]! - scoreTarget(error))),
      );
      const isOnFace = scoreTarget(errors[0]!) < 0.5;
      scores[errors.length] = +isOnFace * WEIGHTS.yaw * huber(5 * (scores[errors.length]! - yaw * DEGREE));
    });
    trainer.learn(batch, schedule);
  }
  return trainer.trained;
}

/** `model` is complete but for its calibration. `heldOut` draws from `faces` faces that it was not trained on. */
export function calibrated(
  training: Training,
  steps: Steps,
  model: SdmModel & { confidence: { network: PatchNetworkData } },
  heldOut: { sampler: Sampler; faces: number },
  phase: typeof CONFIDENCE,
): ConfidenceData {
  const { kernels, meanShape } = training;
  const { network } = model.confidence;
  const [scorer, predictor] = [
    new PatchNetwork(kernels, network, meanShape),
    new SdmPredictor(kernels, model),
  ];
  const simulate = simulator(training, steps);
  const trials: ScoredTrial[] = [];
  for (let batch = 0; batch < CALIBRATION_BATCHES; batch++) {
    for (const sample of heldOut.sampler.batch({ ...phase, mix: { wild: 3, aflwTurned: 1 } })) {
      const { image, shape, errors, isFair } = simulate(sample);
      const scores = new Float64Array(errors.length + 1);
      scorer.addOutputs(image, fitAt(shape, meanShape), scores);
      const [face, ...points] = errors.map((error, i) => ({ score: scores[i]!, error, isFair }));
      const drift = isFair ? predictor.refitInMirror(image, shape, 1).drift : undefined;
      trials.push({ index: trials.length, face: face!, points, drift });
    }
  }
  const { calibration, refit } = calibrateConfidence(trials, heldOut.faces, phase.refitBelow);
  return { network, calibration, refit: { ...refit!, inMirror: true } };
}
