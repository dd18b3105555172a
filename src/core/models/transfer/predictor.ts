// Turns a base's fit into the model's own points. The point regression places them, and patch stages then read the
// pixels around them. A stage moves a point only as far as the face there is like those that it learnt from, so that
// a model that was shown no blink and no profile follows its base through them.
import { FaceFeatures, type WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { sum } from '../../numbers.ts';
import { invert, transformShape } from '../../shapes/affine.ts';
import { nearestPoints, regressPoints, type RegressedShape } from '../../shapes/point-regression.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { span } from '../../shapes/scheme.ts';
import { distance, hasPoint, pointAt, presentPoints, type Shape } from '../../shapes/shape.ts';
import { takeStep, type Fit } from '../sdm/fit/cascade.ts';
import { withRefiner, type SdmModel } from '../sdm/fit/model.ts';
import { SdmPredictor } from '../sdm/fit/predictor.ts';
import { Regressor } from '../sdm/fit/regressor.ts';
import { PATCH, PATCH_LENGTH, type TransferModel } from './model.ts';

/** In face units. A base point that is this far from the nearest own point follows it by half, and the whole shape by half. */
const REACH = 0.15;

/** Describes the patch around each point. */
export class PatchReader {
  /** The features that were last read, for each point. They lie in the kernels' memory. */
  readonly patches: Int8Array[];
  private readonly faceFeatures: FaceFeatures;
  private readonly features: Int8Array;

  constructor(kernels: Kernels, scale: number, mean: Shape) {
    const points = span(0, mean.length / 2 - 1);
    this.faceFeatures = new FaceFeatures(kernels, { scale, descriptor: PATCH, points, shapeGain: 0 }, mean);
    this.features = kernels.heap.zeros(Int8Array, this.faceFeatures.length);
    this.patches = points.map((point) =>
      this.features.subarray(point * PATCH_LENGTH, (point + 1) * PATCH_LENGTH),
    );
  }

  read(image: WarpedImage, { shape, frame }: Fit): Int8Array {
    this.faceFeatures.describe(image, frame, transformShape(invert(frame), shape), this.features);
    return this.features;
  }
}

/** Gives a function that fits an SDM, with its refiner, from the pose of a shape. */
export function partnerFitter(kernels: Kernels, model: SdmModel): (image: WarpedImage, near: Shape) => Shape {
  const predictor = new SdmPredictor(kernels, withRefiner(model));
  return (image, near) => predictor.fit(image, fitSimilarity(model.meanShape, near), 1).shape;
}

/** Moves the familiar points of a fit toward another shape. */
export function blended({ shape, familiarity }: RegressedShape, other: Shape, share: number): Shape {
  return shape.map((value, i) => value + share * familiarity[i >> 1]! * (other[i]! - value));
}

export class TransferPredictor {
  readonly model: TransferModel;
  /** For each point, the base point whose confidence and visibility it takes. */
  readonly basePoints: number[];
  offsets: number[] | undefined;
  private readonly fitPartner: ReturnType<typeof partnerFitter> | undefined;
  private readonly stages: { reader: PatchReader; patches: { moved: number[]; regressor: Regressor }[] }[];
  /** For each base point, the nearest own point and the share of its movement that it takes. */
  private readonly leaders: { point: number; share: number }[];

  constructor(kernels: Kernels, model: TransferModel) {
    const { baseMean, mean, points } = model.regression;
    this.model = model;
    this.offsets = model.offsets;
    this.fitPartner = model.partner && partnerFitter(kernels, model.partner.model);
    this.basePoints = points.map(({ inputs }) => inputs[0]!);
    this.stages = model.stages.map(({ scale, patches }) => ({
      reader: new PatchReader(kernels, scale, mean),
      patches: patches.map(({ moved, regressor }) => ({
        moved,
        regressor: new Regressor(kernels, regressor),
      })),
    }));
    this.leaders = span(0, baseMean.length / 2 - 1).map((basePoint) => {
      const place = pointAt(baseMean, basePoint);
      const near = nearestPoints(mean, place);
      const point = near.find((own) => this.basePoints[own] === basePoint) ?? near[0]!;
      return { point, share: 0.5 ** ((distance(pointAt(mean, point), place) / REACH) ** 4) };
    });
  }

  predict(image: WarpedImage, baseFit: Shape): RegressedShape {
    const fit = regressPoints(this.model.regression, baseFit);
    const step = new Float64Array(fit.shape.length);
    for (const { reader, patches } of this.stages) {
      reader.read(image, fit);
      step.fill(0);
      patches.forEach(({ moved, regressor }, patch) => {
        const votes = regressor.apply(reader.patches[patch]!);
        for (let i = 0; i < votes.length; i++) {
          const point = moved[i >> 1]!;
          step[2 * point + (i & 1)]! += fit.familiarity[point]! * votes[i]!;
        }
      });
      takeStep(fit, step);
    }
    if (this.fitPartner)
      fit.shape = blended(fit, this.fitPartner(image, fit.shape), this.model.partner!.share);
    if (this.offsets) takeStep(fit, this.offsets);
    return fit;
  }

  /** A base shape that is good enough to start a fit from. `shape` may miss points. */
  roughBase(shape: Shape): Shape {
    const { baseMean, mean } = this.model.regression;
    const frame = fitSimilarity(mean, shape);
    return this.movedBase(transformShape(frame, baseMean), transformShape(frame, mean), shape);
  }

  /** Moves a base shape as its own points move `from` one shape `to` another, which may miss points. */
  movedBase(base: Shape, from: Shape, to: Shape): Shape {
    const present = presentPoints(to);
    const shift = [0, 1].map(
      (axis) =>
        sum(present.map((point) => to[2 * point + axis]! - from[2 * point + axis]!)) / (present.length || 1),
    );
    return base.map((value, i) => {
      const { point, share } = this.leaders[i >> 1]!;
      const own = 2 * point + (i & 1);
      const followed = hasPoint(to, point) ? share * (to[own]! - from[own]! - shift[i & 1]!) : 0;
      return value + shift[i & 1]! + followed;
    });
  }
}
