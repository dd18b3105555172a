import { personalOf } from '../adapt/personal.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { driftPenalty } from './confidence-calibration.ts';
import { driftOf, ConfidenceEstimator, type FitQuality } from './confidence-estimator.ts';
import { ResidualGaussianProcess } from './residual-gaussian-process.ts';
import type { SdmModel, PersonalParameters } from './model.ts';
import { Refiner } from './refiner.ts';
import { Stage, startAt, type Fit } from './stage.ts';

export interface ScoredFit extends FitQuality {
  shape: Shape;
  /** The frame that it started from. */
  start: Affine;
}

type AfterStage = (stage: number, fit: Fit) => void;

/** A model, loaded into one thread's kernels. */
export class Cascade {
  readonly model: SdmModel;
  readonly stages: Stage[];
  private readonly locator: Stage[];
  private readonly residualProcess: ResidualGaussianProcess;
  private readonly confidenceEstimator: ConfidenceEstimator;
  private readonly kernels: Kernels;
  private refiner: Refiner | undefined;
  private refines = false;

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.model = model;
    this.stages = model.stages.map((data) => new Stage(kernels, data, model.meanShape));
    this.residualProcess = new ResidualGaussianProcess(kernels, model);
    this.personalise(personalOf(model));
    this.locator = model.locator.map((data) => new Stage(kernels, data, model.meanShape));
    this.confidenceEstimator = new ConfidenceEstimator(kernels, model.judge, this.locator, model.meanShape);
  }

  /** In place of whatever adaptation had added. */
  personalise({ stages, refines = false, memory }: PersonalParameters): void {
    const { refiner, meanShape } = this.model;
    if (refines && refiner) this.refiner ??= new Refiner(this.kernels, refiner, meanShape);
    this.stages.forEach(({ regressor }, index) => regressor.personalise(stages[index]));
    this.refines = refines;
    this.residualProcess.setExemplars(memory);
  }

  /** The pose of the face that lies near `frame`. */
  locate(view: WarpedImage, frame: Affine): Affine {
    const { meanShape } = this.model;
    const fit = startAt(frame, meanShape);
    for (const stage of this.locator) stage.advance(view, fit);
    return fitSimilarity(meanShape, fit.shape);
  }

  /** K stages, J times over, from the mean shape in `frame`. */
  fit(view: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): ScoredFit {
    const { shape } = this.runRepeats(view, frame, repeats, afterStage);
    return { shape, start: frame, ...this.assess(view, shape) };
  }

  /**
   * Fits an unsure face again from the pose that was found, which mends many. How far one more repeat would move
   * the new fit then counts toward its confidence.
   */
  refitIfUnsure(view: WarpedImage, first: ScoredFit, repeats: number): ScoredFit {
    const { judge, meanShape } = this.model;
    if (!judge.review || first.confidence >= judge.review.below) return first;
    const start = fitSimilarity(meanShape, first.shape);
    const fit = this.runRepeats(view, start, repeats);
    const shape = fit.shape.slice();
    this.residualProcess.undo(fit.shape);
    this.runStages(view, fit);
    const verdict = this.confidenceEstimator.estimate(
      view,
      shape,
      driftPenalty(driftOf(shape, fit), judge.review.drift),
    );
    // It stays behind the fits that never were in doubt.
    return { shape, start, ...verdict, confidence: Math.min(verdict.confidence, judge.review.below) };
  }

  /** For any shape with no point missing: a fit, a label, or the last frame's points. */
  assess(view: WarpedImage, shape: Shape): FitQuality {
    return this.confidenceEstimator.estimate(view, shape);
  }

  private runRepeats(view: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): Fit {
    const fit = startAt(frame, this.model.meanShape);
    for (let repeat = 0; repeat < repeats; repeat++) {
      // The stages would keep part of the memory's correction, and each repeat would add it again.
      if (repeat > 0) this.residualProcess.undo(fit.shape);
      this.runStages(view, fit, afterStage);
    }
    return fit;
  }

  private runStages(view: WarpedImage, fit: Fit, afterStage?: AfterStage): void {
    this.stages.forEach((stage, index) => {
      stage.advance(view, fit);
      if (index === this.stages.length - 1) {
        if (this.refines) this.refiner?.refine(view, fit.shape);
        this.residualProcess.correct(fit.shape, stage.extractor.features);
      }
      afterStage?.(index, fit);
    });
  }
}
