import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { confidenceOf } from './confidence.ts';
import type { Model } from './model.ts';
import { Stage, startAt, type Fit } from './stage.ts';

export interface JudgedFit {
  shape: Shape;
  /** The frame that it started from. */
  start: Affine;
  confidence: number;
}

/** A model, loaded into one thread's kernels. */
export class Cascade {
  readonly model: Model;
  readonly stages: Stage[];
  private readonly locator: Stage[];
  private readonly judge: Stage;

  constructor(kernels: Kernels, model: Model) {
    this.model = model;
    this.stages = model.stages.map((data) => {
      const stage = new Stage(kernels, data, model.meanShape);
      stage.regressor.personalise(data.personal);
      return stage;
    });
    this.locator = model.locator.map((data) => new Stage(kernels, data, model.meanShape));
    this.judge = new Stage(kernels, model.judge, model.meanShape);
  }

  /** The pose of the face that lies near `frame`. */
  locate(view: View, frame: Affine): Affine {
    const { meanShape } = this.model;
    const fit = startAt(frame, meanShape);
    for (const stage of this.locator) stage.advance(view, fit);
    return fitSimilarity(meanShape, fit.shape);
  }

  /** K stages, J times over, from the mean shape in `frame`. */
  fit(view: View, frame: Affine, repeats: number, afterStage?: (stage: number, fit: Fit) => void): JudgedFit {
    const fit = startAt(frame, this.model.meanShape);
    for (let repeat = 0; repeat < repeats; repeat++) {
      this.stages.forEach((stage, index) => {
        stage.advance(view, fit);
        afterStage?.(index, fit);
      });
    }
    const confidence = confidenceOf(this.judge.predict(view, fit)[0]!);
    return { shape: fit.shape, start: frame, confidence };
  }
}
