import { plainView, type View } from '../features/face-features.ts';
import { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import { likenessOf, type Likeness } from '../sdm/likeness.ts';
import type { Model } from '../sdm/model.ts';
import { compose, scaleOf, similarity, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../shapes/shape.ts';
import { settle, startsFromBox } from '../tracking/aligner.ts';
import { cutFace } from '../training/training-face.ts';
import { learnFromLabels, type Example } from './labelled-update.ts';
import { personalOf, type Personal } from './personal.ts';
import { missOf, remember } from './remember.ts';

const FEWEST_POINTS = 3;
/** In pixels between the eye corners. */
const SMALLEST_FACE = 2;
/**
 * The first stages are updated, as far as their features stay within this many. The memory does nearly all
 * that the later and larger ones could, in a fraction of the time and space.
 */
const UPDATED_FEATURES = 10_000;

/** What one labelled face teaches, in the coordinates of its cut. Plain data, independent of other faces. */
export interface Study extends Example {
  label: Shape;
  /** Where the model would start on this face. */
  start: Affine;
}

/** Learns a person from labelled faces. To take a lesson back, learn again without its study. */
export class Personaliser {
  private readonly kernels: Kernels;
  private readonly cascade: Cascade;
  private readonly pyramid: Pyramid;
  private readonly likeness: Likeness;

  constructor(kernels: Kernels, model: Model) {
    this.kernels = kernels;
    this.cascade = new Cascade(kernels, model);
    this.pyramid = new Pyramid(kernels);
    this.likeness = likenessOf(kernels, model);
  }

  /** `label` is in the model's scheme, and may miss points. With too few of them there is no study. */
  study(view: View, label: Shape): Study | undefined {
    const { cascade } = this;
    const { meanShape, stages, refiner = [], card } = cascade.model;
    const pose = fitSimilarity(meanShape, label);
    if (presentPoints(label).length < FEWEST_POINTS || !(scaleOf(pose) >= SMALLEST_FACE)) return undefined;
    const from = startsFromBox(cascade.model) ? similarity(scaleOf(pose), 0, pose) : pose;
    const own = settle(cascade, view, from, card.repeats);
    // The model's own fit stands in for missing points, which so teach nothing new.
    const whole = label.map((value, i) => (Number.isNaN(value) ? own.shape[i]! : value));
    const plans = [...stages, ...refiner].map(({ plan }) => plan);
    const { image, fromImage } = cutFace(view.pyramid, whole, meanShape, plans);
    return {
      image,
      label: transformShape(fromImage, label),
      whole: transformShape(fromImage, whole),
      start: compose(fromImage, own.start),
    };
  }

  /** The result includes whatever the model had learnt before. */
  learn(studies: readonly Study[]): Personal {
    const { kernels, cascade, pyramid } = this;
    const before = personalOf(cascade.model);
    if (studies.length === 0) return before;
    let features = 0;
    const stages = cascade.stages.map(({ observer }, index) => {
      features += observer.features.length;
      return features > UPDATED_FEATURES
        ? before.stages[index]
        : learnFromLabels(kernels, cascade, pyramid, index, studies);
    });
    cascade.personalise({ ...before, stages });
    const misses = studies.map(({ image, start, label }) =>
      missOf(cascade, plainView(pyramid.load(image)), start, label),
    );
    cascade.personalise(before);
    return { ...before, stages, memory: [...(before.memory ?? []), ...remember(this.likeness, misses)] };
  }
}
