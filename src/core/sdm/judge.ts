import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { FAILURE_NME } from '../metrics/scoreboard.ts';
import { IDENTITY } from '../shapes/affine.ts';
import type { Shape } from '../shapes/shape.ts';
import { confidenceOf } from './confidence.ts';
import type { TrainedStage } from './model.ts';
import { Stage } from './stage.ts';

/** Errors are in face units, in which the outer eye corners are 1 apart. */
export interface Verdict {
  /** The probability that this is a face, and that its NME is within 8 %. */
  confidence: number;
  /** The NME to expect. It still tells good fits apart where `confidence` is all but 1. */
  error: number;
  /** For each point, the probability that it lies within 8 % of the eye distance of its true place. */
  pointConfidence: Float32Array;
  /** For each point, the distance to expect from its true place. */
  pointErrors: Float32Array;
}

/** Says how well a shape fits the picture, with no label to go by. */
export class Judge {
  private readonly stage: Stage;

  constructor(kernels: Kernels, data: TrainedStage, mean: Shape) {
    this.stage = new Stage(kernels, data, mean);
  }

  verdict(view: View, shape: Shape): Verdict {
    const judgement = this.stage.predict(view, { shape, frame: IDENTITY })[0]!;
    const [confidence, error] = [confidenceOf(judgement), FAILURE_NME * Math.exp(judgement)];
    const forPoints = (value: number): Float32Array => new Float32Array(shape.length / 2).fill(value);
    return { confidence, error, pointConfidence: forPoints(confidence), pointErrors: forPoints(error) };
  }
}
