import { featureCount, type WarpedImage } from '../../../features/face-features.ts';
import { roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { pointErrors } from '../../../metrics/face-error.ts';
import { IDENTITY, scaleOf } from '../../../shapes/affine.ts';
import { span } from '../../../shapes/scheme.ts';
import { pointCount, type Shape } from '../../../shapes/shape.ts';
import { confidenceOf, expectedError } from './confidence-calibration.ts';
import type { ConfidenceData, StagePlan } from './model.ts';
import { Regressor } from './regressor.ts';
import { FeatureExtractor, type Fit, type Stage } from './stage.ts';

/** In face units. A longer step of the probe says no more. */
const LONGEST_STEP = 0.2;

/** Errors are in NME's unit: the distance between the outer eye corners, if the scheme has them. */
export interface FitQuality {
  /** The probability that this is a face, and that its NME is within 8 %. */
  confidence: number;
  /** The NME to expect. It still tells good fits apart where `confidence` is all but 1. */
  error: number;
  /** For each point, the probability that it lies within 8 % of that unit from its true place. */
  pointConfidence: Float32Array;
  /** For each point, the distance to expect from its true place. */
  pointErrors: Float32Array;
}

/** The mean distance from `shape` to where it went, in face units. */
export function driftOf(shape: Shape, went: Fit): number {
  return pointErrors(shape, went.shape, span(0, pointCount(shape) - 1)).mean / scaleOf(went.frame);
}

export function confidenceFeatureCount(plan: StagePlan, points: number): number {
  return roundUp(points, 16) + featureCount(plan, points);
}

/** What the judge goes by: how far the locator's last stage would still move each point, then the usual features. */
export class ConfidenceFeatures {
  private readonly features: Int8Array;
  private readonly observer: FeatureExtractor;
  private readonly probe: Stage;

  constructor(kernels: Kernels, plan: StagePlan, locator: readonly Stage[], mean: Shape) {
    this.features = kernels.heap.zeros(Int8Array, confidenceFeatureCount(plan, pointCount(mean)));
    this.observer = new FeatureExtractor(kernels, plan, mean);
    this.probe = locator.at(-1)!;
  }

  /** The result is overwritten by the next call. */
  extract(view: WarpedImage, shape: Shape): Int8Array {
    const { features, observer } = this;
    const fit = { shape, frame: IDENTITY };
    const step = this.probe.predict(view, fit);
    for (let i = 0; i < step.length; i += 2) {
      const length = Math.sqrt(step[i]! ** 2 + step[i + 1]! ** 2);
      features[i >> 1] = FEATURE_SCALE * Math.sqrt(Math.min(1, length / LONGEST_STEP));
    }
    observer.extract(view, fit, features.subarray(-observer.features.length));
    return features;
  }
}

/** Says how well a shape fits the picture, with no label to go by. */
export class ConfidenceEstimator {
  private readonly evidence: ConfidenceFeatures;
  private readonly regressor: Regressor;
  private readonly calibration: ConfidenceData['calibration'];

  constructor(kernels: Kernels, data: ConfidenceData, locator: readonly Stage[], mean: Shape) {
    this.evidence = new ConfidenceFeatures(kernels, data.plan, locator, mean);
    this.regressor = new Regressor(kernels, data.regressor);
    this.calibration = data.calibration;
  }

  /** `penalty` is added to the face's score. */
  estimate(view: WarpedImage, shape: Shape, penalty = 0): FitQuality {
    const { face, point } = this.calibration;
    const scores = this.regressor.apply(this.evidence.extract(view, shape));
    const pointConfidence = new Float32Array(shape.length / 2);
    const expected = new Float32Array(shape.length / 2);
    for (let i = 0; i < expected.length; i++) {
      const score = scores[i + 1]!;
      pointConfidence[i] = confidenceOf(point.odds, score);
      expected[i] = expectedError(point.error, score);
    }
    const score = scores[0]! + penalty;
    return {
      confidence: confidenceOf(face.odds, score),
      error: expectedError(face.error, score),
      pointConfidence,
      pointErrors: expected,
    };
  }
}
