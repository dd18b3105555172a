import { plainView } from '../features/face-features.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Quantised } from '../linalg/quantised.ts';
import { Random } from '../random.ts';
import type { GreyImage } from '../records/frame.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { stepTo, takeStep } from '../sdm/stage.ts';
import { transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { cutFace } from '../training/training-face.ts';
import { StageLearner, type Lesson } from './stage-learner.ts';

const STARTS = 32;
/** The block's size, which the update's time grows with cubically. Many images get fewer starts each. */
export const MAX_LESSONS = 1024;
/** What one labelled image weighs against the whole generic training set. */
const IMAGE_WEIGHT = 0.05;
/** With whole steps, the update spends itself on the starts' scatter and less on the person. */
const STEP_SHARE = 0.6;

export interface Example {
  image: GreyImage;
  label: Shape;
}

/** Cuts a labelled face out. The model's own fit stands in for missing points, which so teach nothing new. */
export function exampleOf(cascade: Cascade, pyramid: Pyramid, label: Shape): Example {
  const { meanShape, stages } = cascade.model;
  const own = cascade.fit(plainView(pyramid), fitSimilarity(meanShape, label), 1).shape;
  const whole = label.map((value, i) => (Number.isNaN(value) ? own[i]! : value));
  const plans = stages.map(({ plan }) => plan);
  const { image, fromImage } = cutFace(pyramid, whole, meanShape, plans);
  return { image, label: transformShape(fromImage, whole) };
}

/**
 * Starts one stage from each label, displaced by steps that it met in training, and applies Greville's update
 * in one block. Stages do not depend on each other here. Returns the stage's personal weights.
 */
export function learnFromLabels(
  kernels: Kernels,
  cascade: Cascade,
  pyramid: Pyramid,
  { stage: index, examples, seed }: { stage: number; examples: readonly Example[]; seed: number },
): Quantised {
  using _ = kernels.heap.scope();
  const { meanShape, samples, stages } = cascade.model;
  const stage = cascade.stages[index]!;
  const { steps } = stages[index]!;
  const starts = Math.min(STARTS, Math.floor(MAX_LESSONS / examples.length));
  const random = new Random(seed, index);
  const lessons: Lesson[] = [];
  for (const { image, label } of examples) {
    const view = plainView(pyramid.load(image));
    const frame = fitSimilarity(meanShape, label);
    for (let start = 0; start < starts; start++) {
      const row = random.below(steps.length / label.length) * label.length;
      const backwards = steps.subarray(row, row + label.length).map((step) => -STEP_SHARE * step);
      const fit = { shape: label.slice(), frame };
      takeStep(fit, backwards);
      stage.advance(view, fit);
      lessons.push({ features: stage.observer.features.slice(), residual: stepTo(label, fit) });
    }
  }
  return new StageLearner(kernels, stages[index]!, lessons.length).learn(
    lessons,
    (IMAGE_WEIGHT * samples) / starts,
  );
}
