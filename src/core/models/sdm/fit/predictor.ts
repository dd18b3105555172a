// The SDM's predictor. It runs the initialiser if there is one, the cascade, the refiner if that is turned on, the
// subject's residual Gaussian process if the model is personalised, and last the confidence estimator.
import type { WarpedImage } from '../../../features/face-features.ts';
import { Mirroring } from '../../../features/mirroring.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { schemeById } from '../../../shapes/schemes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { loadCascade, startAt, Cascade, fitAt, type AfterStage, type Fit, type Stage } from './cascade.ts';
import { ConfidenceEstimator, driftOf, type FitQuality } from './confidence-estimator.ts';
import { personalOf, type PersonalParameters, type SdmModel } from './model.ts';
import { PatchNetwork, Refiner } from './patch-network.ts';
import { ResidualGaussianProcess } from './residual-gaussian-process.ts';

export interface ScoredFit extends FitQuality {
  shape: Shape;
  /** The frame that it started from. */
  start: Affine;
}

/** A model, loaded into one thread's kernels. */
export class SdmPredictor {
  readonly model: SdmModel;
  readonly stages: Stage[];
  private readonly cascade: Cascade;
  private readonly locator: Pick<Cascade, 'locate'>;
  private readonly initialiser: Cascade<PatchNetwork>;
  private readonly residualProcess: ResidualGaussianProcess;
  private readonly confidenceEstimator: ConfidenceEstimator;
  private readonly kernels: Kernels;
  private refiner: Refiner | undefined;
  private refines = false;
  private isPersonal = false;

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.model = model;
    this.cascade = loadCascade(kernels, model.stages, model.meanShape);
    this.stages = this.cascade.stages;
    this.residualProcess = new ResidualGaussianProcess(kernels, model);
    this.personalise(personalOf(model));
    const networks = (model.initialiser ?? []).map(
      (data) => new PatchNetwork(kernels, data, model.meanShape),
    );
    const locator = loadCascade(kernels, model.locator, model.meanShape);
    this.initialiser = new Cascade(networks, model.meanShape);
    this.locator = model.initialiser ? new Cascade(networks.slice(0, 1), model.meanShape) : locator;
    this.confidenceEstimator = new ConfidenceEstimator(kernels, model, locator);
  }

  /** Replaces whatever adaptation had added. */
  personalise({ stages, refines = false, exemplars }: PersonalParameters): void {
    const { refiner, meanShape, card } = this.model;
    this.refines = refines || card.refined === true;
    if (this.refines && refiner) this.refiner ??= new Refiner(this.kernels, refiner, meanShape);
    this.stages.forEach(({ regressor }, index) => regressor.personalise(stages[index]));
    this.residualProcess.setExemplars(exemplars);
    this.isPersonal = exemplars !== undefined || stages.some(Boolean);
  }

  /** The pose of the face that lies near `frame`. */
  locate(image: WarpedImage, frame: Affine): Affine {
    return this.locator.locate(image, frame);
  }

  /** x₀: the mean shape in `frame`, as the initialiser leaves it. */
  initialise(image: WarpedImage, frame: Affine): Fit {
    return this.initialiser.run(image, startAt(frame, this.model.meanShape));
  }

  /**
   * Like `fit`, for a start that may need no locating. The initialiser's first network is the locator too, so its
   * step is kept if `isNear` accepts the pose that it finds. Otherwise the result is undefined.
   */
  fitIfNear(
    image: WarpedImage,
    frame: Affine,
    repeats: number,
    isNear: (pose: Affine) => boolean,
  ): ScoredFit | undefined {
    const { meanShape } = this.model;
    const [first, ...further] = this.initialiser.stages;
    if (!first) return undefined;
    const fit = startAt(frame, meanShape);
    first.advance(image, fit);
    if (!isNear(fitSimilarity(meanShape, fit.shape))) return undefined;
    for (const network of further) network.advance(image, fit);
    const { shape } = this.repeatStages(image, fit, repeats);
    return { shape, start: frame, ...this.assess(image, shape) };
  }

  /** Runs the K stages J times, from x₀. */
  fit(image: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): ScoredFit {
    const { shape } = this.runRepeats(image, frame, repeats, afterStage);
    return { shape, start: frame, ...this.assess(image, shape) };
  }

  /** Fits an unsure face again from the pose that was found, which often corrects it and tells how stable the fit is. */
  refitIfUnsure(image: WarpedImage, first: ScoredFit, repeats: number): ScoredFit {
    const { refit } = this.model.confidence;
    if (!refit || first.confidence >= refit.below) return first;
    const start = fitSimilarity(this.model.meanShape, first.shape);
    // A personal model does not know its person's mirror image.
    const inMirror = refit.inMirror && !this.isPersonal;
    const { shape, drift } = inMirror
      ? this.refitInMirror(image, first.shape, repeats)
      : this.refitFrom(image, start, repeats);
    const quality = this.confidenceEstimator.estimate(image, shape, drift);
    if (inMirror) return { shape, start, ...quality };
    // A repeat is not independent of the first fit, so such a face never ranks above those that were not in doubt.
    return { shape, start, ...quality, confidence: Math.min(quality.confidence, refit.below) };
  }

  /** Averages `first` with a fit of the mirror image, and the drift is how far apart they are. */
  refitInMirror(image: WarpedImage, first: Shape, repeats: number): { shape: Shape; drift: number } {
    const { meanShape, card, settings } = this.model;
    const mirroring = new Mirroring(schemeById(card.scheme), true);
    const start = fitSimilarity(meanShape, mirroring.shape(first));
    const second = mirroring.shape(this.runRepeats(mirroring.picture(image), start, repeats).shape);
    const drift = driftOf(second, fitAt(first, meanShape));
    if (drift < settings.confidence.failureError)
      return { shape: first.map((x, i) => (x + second[i]!) / 2), drift };
    // One of them has failed, and would spoil the mean.
    return {
      shape: this.assess(image, first).error < this.assess(image, second).error ? first : second,
      drift,
    };
  }

  /** The shape may be a fit or a label, but no point may be missing. */
  assess(image: WarpedImage, shape: Shape): FitQuality {
    return this.confidenceEstimator.estimate(image, shape);
  }

  /** The drift is how far one more repeat would move the new fit. */
  private refitFrom(image: WarpedImage, start: Affine, repeats: number): { shape: Shape; drift: number } {
    const fit = this.runRepeats(image, start, repeats);
    const shape = fit.shape.slice();
    this.residualProcess.undo(fit.shape);
    this.runStages(image, fit);
    return { shape, drift: driftOf(shape, fit) };
  }

  private runRepeats(image: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): Fit {
    return this.repeatStages(image, this.initialise(image, frame), repeats, afterStage);
  }

  private repeatStages(image: WarpedImage, fit: Fit, repeats: number, afterStage?: AfterStage): Fit {
    for (let repeat = 0; repeat < repeats; repeat++) {
      // The stages would keep part of the residual correction, and each repeat would add it again.
      if (repeat > 0) this.residualProcess.undo(fit.shape);
      this.runStages(image, fit, afterStage);
    }
    return fit;
  }

  private runStages(image: WarpedImage, fit: Fit, afterStage?: AfterStage): void {
    this.cascade.run(image, fit, (index) => {
      if (index === this.stages.length - 1) {
        if (this.refines) this.refiner?.refine(image, fit.shape);
        this.residualProcess.correct(fit.shape, this.stages[index]!.extractor.features);
      }
      afterStage?.(index, fit);
    });
  }
}
