// Personalises an SDM from labelled faces. Greville's update first adapts the early stages, and the residual Gaussian
// process then learns what those stages still miss. To withdraw a label, learn again without its sample.
import { unwarped, type WarpedImage } from '../../../features/face-features.ts';
import { Pyramid } from '../../../image/pyramid.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { compose, scaleOf, similarity, transformShape, type Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../../../shapes/shape.ts';
import { locateAndFit, startsFromBox } from '../fit/initialisation.ts';
import { personalOf, type PersonalParameters, type SdmModel } from '../fit/model.ts';
import { SdmPredictor } from '../fit/predictor.ts';
import { residualKernelOf, type ResidualKernel } from '../fit/residual-kernel.ts';
import { cropFace } from '../train/face-crop.ts';
import { updateStageFromLabels, type LabelledImage } from './labelled-update.ts';
import { regressResiduals, residualOf } from './residual-regression.ts';

const MIN_POINTS = 3;
/** In pixels between the eye corners. */
const MIN_FACE_SIZE = 2;
/**
 * The first stages are updated, as far as their features stay within this many. The Gaussian process does nearly
 * all that the later and larger ones could, in a fraction of the time and space.
 */
const UPDATED_FEATURES = 10_000;

/** One labelled face, in the coordinates of its crop. It is plain data, and independent of other faces. */
export interface PersonalSample extends LabelledImage {
  label: Shape;
  /** Where the model would start on this face. */
  start: Affine;
}

export class SdmPersonaliser {
  private readonly kernels: Kernels;
  private readonly predictor: SdmPredictor;
  private readonly pyramid: Pyramid;
  private readonly kernel: ResidualKernel;

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.predictor = new SdmPredictor(kernels, model);
    this.pyramid = new Pyramid(kernels);
    this.kernel = residualKernelOf(kernels, model);
  }

  /** `label` is in the model's scheme, and may miss points. With too few of them there is no sample. */
  prepare(warped: WarpedImage, label: Shape): PersonalSample | undefined {
    const { predictor } = this;
    const { meanShape, stages, refiner = [], card } = predictor.model;
    const pose = fitSimilarity(meanShape, label);
    if (presentPoints(label).length < MIN_POINTS || !(scaleOf(pose) >= MIN_FACE_SIZE)) return undefined;
    const from = startsFromBox(predictor.model) ? similarity(scaleOf(pose), 0, pose) : pose;
    const own = locateAndFit(predictor, warped, from, card.repeats);
    // The model's own fit stands in for missing points, so they change nothing.
    const whole = label.map((value, i) => (Number.isNaN(value) ? own.shape[i]! : value));
    const plans = [...stages, ...refiner].map(({ plan }) => plan);
    const { image, fromImage } = cropFace(warped.pyramid, whole, meanShape, plans);
    return {
      image,
      label: transformShape(fromImage, label),
      whole: transformShape(fromImage, whole),
      start: compose(fromImage, own.start),
    };
  }

  /** The result includes whatever the model had learnt before. */
  learn(samples: readonly PersonalSample[]): PersonalParameters {
    const { kernels, predictor, pyramid } = this;
    const before = personalOf(predictor.model);
    if (samples.length === 0) return before;
    let features = 0;
    const stages = predictor.stages.map(({ extractor }, index) => {
      features += extractor.features.length;
      return features > UPDATED_FEATURES
        ? before.stages[index]
        : updateStageFromLabels(kernels, predictor, pyramid, index, samples);
    });
    predictor.personalise({ ...before, stages });
    const residuals = samples.map(({ image, start, label }) =>
      residualOf(predictor, unwarped(pyramid.load(image)), start, label),
    );
    predictor.personalise(before);
    const exemplars = [...(before.exemplars ?? []), ...regressResiduals(this.kernel, residuals)];
    return { ...before, stages, exemplars };
  }
}
