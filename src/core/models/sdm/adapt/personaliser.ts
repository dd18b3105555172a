import { unwarped, type WarpedImage } from '../../../features/face-features.ts';
import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { compose, scaleOf, similarity, transformShape, type Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../../../shapes/shape.ts';
import { Cascade } from '../fit/cascade.ts';
import { locateAndFit, startsFromBox } from '../fit/initialisation.ts';
import type { PersonalParameters, SdmModel } from '../fit/model.ts';
import { residualKernelOf, type ResidualKernel } from '../fit/residual-kernel.ts';
import { cropFace } from '../train/face-crop.ts';
import { updateStageFromLabels, type LabelledImage } from './labelled-update.ts';
import { personalOf } from './personal.ts';
import { regressResiduals, residualOf } from './residual-regression.ts';

const MIN_POINTS = 3;
/** In pixels between the eye corners. */
const MIN_FACE_SIZE = 2;
/**
 * The first stages are updated, as far as their features stay within this many. The memory does nearly all
 * that the later and larger ones could, in a fraction of the time and space.
 */
const UPDATED_FEATURES = 10_000;

/** What one labelled face teaches, in the coordinates of its cut. Plain data, independent of other faces. */
export interface PersonalSample extends LabelledImage {
  label: Shape;
  /** Where the model would start on this face. */
  start: Affine;
}

/** Learns a person from labelled faces. To take a lesson back, learn again without its study. */
export class SdmPersonaliser {
  private readonly kernels: Kernels;
  private readonly cascade: Cascade;
  private readonly pyramid: Pyramid;
  private readonly kernel: ResidualKernel;

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.cascade = new Cascade(kernels, model);
    this.pyramid = new Pyramid(kernels);
    this.kernel = residualKernelOf(kernels, model);
  }

  /** `label` is in the model's scheme, and may miss points. With too few of them there is no study. */
  prepare(view: WarpedImage, label: Shape): PersonalSample | undefined {
    const { cascade } = this;
    const { meanShape, stages, refiner = [], card } = cascade.model;
    const pose = fitSimilarity(meanShape, label);
    if (presentPoints(label).length < MIN_POINTS || !(scaleOf(pose) >= MIN_FACE_SIZE)) return undefined;
    const from = startsFromBox(cascade.model) ? similarity(scaleOf(pose), 0, pose) : pose;
    const own = locateAndFit(cascade, view, from, card.repeats);
    // The model's own fit stands in for missing points, which so teach nothing new.
    const whole = label.map((value, i) => (Number.isNaN(value) ? own.shape[i]! : value));
    const plans = [...stages, ...refiner].map(({ plan }) => plan);
    const { image, fromImage } = cropFace(view.pyramid, whole, meanShape, plans);
    return {
      image,
      label: transformShape(fromImage, label),
      whole: transformShape(fromImage, whole),
      start: compose(fromImage, own.start),
    };
  }

  /** The result includes whatever the model had learnt before. */
  learn(samples: readonly PersonalSample[]): PersonalParameters {
    const { kernels, cascade, pyramid } = this;
    const before = personalOf(cascade.model);
    if (samples.length === 0) return before;
    let features = 0;
    const stages = cascade.stages.map(({ extractor: observer }, index) => {
      features += observer.features.length;
      return features > UPDATED_FEATURES
        ? before.stages[index]
        : updateStageFromLabels(kernels, cascade, pyramid, index, samples);
    });
    cascade.personalise({ ...before, stages });
    const residuals = samples.map(({ image, start, label }) =>
      residualOf(cascade, unwarped(pyramid.load(image)), start, label),
    );
    cascade.personalise(before);
    return {
      ...before,
      stages,
      memory: [...(before.memory ?? []), ...regressResiduals(this.kernel, residuals)],
    };
  }
}
