// Estimates how well a shape fits an image, without a label. A regressor predicts the logarithm of the error
// from the features at the shape. Its scores were calibrated on held-out faces into probabilities and expected errors.
import { featureCount, type WarpedImage } from '../../../features/face-features.ts';
import { DEGREE } from '../../../head-geometry/angles.ts';
import { roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { FEATURE_SCALE } from '../../../linalg/normal-equations.ts';
import { pointErrors } from '../../../metrics/face-error.ts';
import { IDENTITY, scaleOf } from '../../../shapes/affine.ts';
import { span } from '../../../shapes/scheme.ts';
import { schemeById } from '../../../shapes/schemes.ts';
import { pointCount, type Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, fitAt, type Cascade, type Fit, type Stage } from './cascade.ts';
import { hiddenAt } from './hidden-points.ts';
import type { Line, SdmModel, StagePlan } from './model.ts';
import { PatchNetwork } from './patch-network.ts';
import { Regressor } from './regressor.ts';

/** Errors are in NME's unit: the distance between the outer eye corners, if the scheme has them. */
export interface FitQuality {
  /** The probability that this is a face, and that its NME is within the failure threshold. */
  confidence: number;
  /** The expected NME. It still tells good fits apart where `confidence` is nearly 1. */
  error: number;
  /** (p): the probability that each point lies within the threshold of its true place. */
  pointConfidence: Float32Array;
  /** The points that the head hides, if the model can tell. */
  hidden?: number[];
}

export function confidenceOf({ offset, slope }: Line, score: number): number {
  return 1 / (1 + Math.exp(-offset - slope * score));
}

export function expectedError({ offset, slope }: Line, score: number, failureError: number): number {
  return failureError * Math.exp(offset + slope * score);
}

/** The mean distance from `shape` to another fit of the same face, in face units. */
export function driftOf(shape: Shape, moved: Fit): number {
  return pointErrors(shape, moved.shape, span(0, pointCount(shape) - 1)).mean / scaleOf(moved.frame);
}

export function confidenceFeatureCount(plan: StagePlan, points: number): number {
  return roundUp(points, 16) + featureCount(plan, points);
}

/** The features are how far the locator's last stage would still move each point, and then those of `plan`. */
export class ConfidenceFeatures {
  private readonly features: Int8Array;
  private readonly extractor: FeatureExtractor;
  private readonly probe: Stage;
  private readonly maxStep: number;

  constructor(
    kernels: Kernels,
    plan: StagePlan,
    locator: Cascade,
    model: Pick<SdmModel, 'meanShape' | 'settings'>,
  ) {
    this.features = kernels.heap.zeros(Int8Array, confidenceFeatureCount(plan, pointCount(model.meanShape)));
    this.extractor = new FeatureExtractor(kernels, plan, model.meanShape);
    this.probe = locator.stages.at(-1)!;
    this.maxStep = model.settings.confidence.maxStep;
  }

  /** The next call overwrites the result. */
  extract(image: WarpedImage, shape: Shape): Int8Array {
    const { features, extractor, maxStep } = this;
    const fit = { shape, frame: IDENTITY };
    const step = this.probe.predict(image, fit);
    for (let i = 0; i < step.length; i += 2) {
      const length = Math.sqrt(step[i]! ** 2 + step[i + 1]! ** 2);
      features[i >> 1] = FEATURE_SCALE * Math.sqrt(Math.min(1, length / maxStep));
    }
    extractor.extract(image, fit, features.subarray(-extractor.features.length));
    return features;
  }
}

type Scorer = (image: WarpedImage, shape: Shape) => Float32Array;

function loadScorer(kernels: Kernels, model: SdmModel, locator: Cascade): Scorer {
  const { confidence, meanShape } = model;
  if ('network' in confidence) {
    const network = new PatchNetwork(kernels, confidence.network, meanShape);
    const outputs = new Float64Array(2 + pointCount(meanShape));
    return (image, shape) => {
      network.addOutputs(image, fitAt(shape, meanShape), outputs.fill(0));
      return new Float32Array(outputs);
    };
  }
  const features = new ConfidenceFeatures(kernels, confidence.plan, locator, model);
  const regressor = new Regressor(kernels, confidence.regressor);
  return (image, shape) => regressor.apply(features.extract(image, shape));
}

export class ConfidenceEstimator {
  private readonly score: Scorer;
  private readonly model: SdmModel;

  constructor(kernels: Kernels, model: SdmModel, locator: Cascade) {
    this.score = loadScorer(kernels, model, locator);
    this.model = model;
  }

  /** For a refitted face, a `drift` above the median lowers the confidence, and one below it raises it. */
  estimate(image: WarpedImage, shape: Shape, drift?: number): FitQuality {
    const { calibration, refit } = this.model.confidence;
    const { failureError, driftWeight, driftFloor } = this.model.settings.confidence;
    const { face, point } = calibration;
    const { hiddenPast, card } = this.model;
    const scores = this.score(image, shape);
    const pointScores = scores.subarray(1, 1 + pointCount(shape));
    const driftRatio = drift === undefined ? 1 : (drift + driftFloor) / (refit!.drift + driftFloor);
    const faceScore = scores[0]! + driftWeight * Math.log(driftRatio);
    return {
      confidence: confidenceOf(face.odds, faceScore),
      error: expectedError(face.error, faceScore, failureError),
      pointConfidence: pointScores.map((score) => confidenceOf(point.odds, score)),
      hidden: hiddenPast && hiddenAt(hiddenPast, schemeById(card.scheme).mirror!, scores.at(-1)! / DEGREE),
    };
  }
}
