import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { personalOf } from '../adapt/personal.ts';
import { driftPenalty } from './confidence-calibration.ts';
import { ConfidenceEstimator, driftOf, type FitQuality } from './confidence-estimator.ts';
import type { PersonalParameters, SdmModel } from './model.ts';
import { Refiner } from './refiner.ts';
import { ResidualGaussianProcess } from './residual-gaussian-process.ts';
import { loadCascade, startAt, type AfterStage, type Fit, type Stage, type StageCascade } from './stage.ts';

export interface ScoredFit extends FitQuality {
  shape: Shape;
  /** The frame that it started from. */
  start: Affine;
}

/** A model, loaded into one thread's kernels. */
export class Cascade {
  readonly model: SdmModel;
  readonly stages: Stage[];
  private readonly cascade: StageCascade;
  private readonly locator: StageCascade;
  private readonly residualProcess: ResidualGaussianProcess;
  private readonly confidenceEstimator: ConfidenceEstimator;
  private readonly kernels: Kernels;
  private refiner: Refiner | undefined;
  private refines = false;

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.model = model;
    this.cascade = loadCascade(kernels, model.stages, model.meanShape);
    this.stages = this.cascade.stages;
    this.residualProcess = new ResidualGaussianProcess(kernels, model);
    this.personalise(personalOf(model));
    this.locator = loadCascade(kernels, model.locator, model.meanShape);
    this.confidenceEstimator = new ConfidenceEstimator(
      kernels,
      model.judge,
      this.locator.stages,
      model.meanShape,
    );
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
  locate(image: WarpedImage, frame: Affine): Affine {
    return this.locator.locate(image, frame);
  }

  /** K stages, J times over, from the mean shape in `frame`. */
  fit(image: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): ScoredFit {
    const { shape } = this.runRepeats(image, frame, repeats, afterStage);
    return { shape, start: frame, ...this.assess(image, shape) };
  }

  /**
   * Fits an unsure face again from the pose that was found, which mends many. How far one more repeat would move
   * the new fit then counts toward its confidence.
   */
  refitIfUnsure(image: WarpedImage, first: ScoredFit, repeats: number): ScoredFit {
    const { judge, meanShape } = this.model;
    if (!judge.review || first.confidence >= judge.review.below) return first;
    const start = fitSimilarity(meanShape, first.shape);
    const fit = this.runRepeats(image, start, repeats);
    const shape = fit.shape.slice();
    this.residualProcess.undo(fit.shape);
    this.runStages(image, fit);
    const verdict = this.confidenceEstimator.estimate(
      image,
      shape,
      driftPenalty(driftOf(shape, fit), judge.review.drift),
    );
    // It stays behind the fits that never were in doubt.
    return { shape, start, ...verdict, confidence: Math.min(verdict.confidence, judge.review.below) };
  }

  /** For any shape with no point missing: a fit, a label, or the last frame's points. */
  assess(image: WarpedImage, shape: Shape): FitQuality {
    return this.confidenceEstimator.estimate(image, shape);
  }

  private runRepeats(image: WarpedImage, frame: Affine, repeats: number, afterStage?: AfterStage): Fit {
    const fit = startAt(frame, this.model.meanShape);
    for (let repeat = 0; repeat < repeats; repeat++) {
      // The stages would keep part of the memory's correction, and each repeat would add it again.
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
