import { InputError } from '../errors.ts';
import type { WarpedImage } from '../features/face-features.ts';
import type { ViewModel } from '../models/interface/fitter.ts';
import { similarity, transformShape, type Affine } from '../shapes/affine.ts';
import { alignedTo, meanShapeOf } from '../shapes/mean-shape.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { pointMapping } from '../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  presentPoints,
  selectPoints,
  type Box,
  type Shape,
} from '../shapes/shape.ts';
import { ShapeCovariance } from '../shapes/shape-covariance.ts';

/** A pose found from some points only is off by about this much, in face units. */
const POSE_VARIANCE = 0.05 ** 2;
/** Two schemes never mean quite the same place, so the model's points only guide those of another. */
const GUIDE_VARIANCE = 0.03 ** 2;

/** The shape distribution of a scheme, estimated from labelled examples. */
interface Statistics {
  mean: Shape;
  covariance: ShapeCovariance;
}

function statisticsOf(examples: readonly Shape[], scheme: Scheme): Statistics | undefined {
  const usable = examples.filter((shape) => boxSize(boundingBox(shape)) > 0);
  if (new Set(usable.flatMap(presentPoints)).size < scheme.pointCount) return undefined;
  const mean = meanShapeOf(usable, scheme);
  const deviations = usable.flatMap((shape) =>
    Array.from(alignedTo(mean, shape), (value, i) => value - mean[i]! || 0),
  );
  return { mean, covariance: new ShapeCovariance(mean, Float64Array.from(deviations), POSE_VARIANCE) };
}

/** Fills the missing points of `top` from `under`. */
function over(top: Shape, under: Shape): Shape {
  return top.map((value, i) => (Number.isNaN(value) ? under[i]! : value));
}

function poseOf(mean: Shape, shape: Shape): Affine | undefined {
  const pose = fitSimilarity(mean, shape);
  return Math.hypot(pose.xx, pose.yx) > 1e-3 ? pose : undefined;
}

/** The likeliest shape that has the pinned points and lies near the guiding ones. */
function likeliest(
  { mean, covariance }: Statistics,
  pose: Affine,
  guides: Shape,
  pins: readonly number[] = [],
): Shape {
  const targetVariance = (point: number): number => (pins.includes(point) ? 0 : GUIDE_VARIANCE);
  return covariance.conditionOn(transformShape(pose, mean), guides, pose, targetVariance);
}

/** Makes one view give shapes in its own scheme or, with labelled examples of it, in any other. */
export class ShapeCompleter {
  private readonly view: ViewModel;

  constructor(view: ViewModel) {
    this.view = view;
  }

  /** Whether the model alone places every point of `scheme`. */
  covers(scheme: Scheme): boolean {
    return pointMapping(this.view.scheme, scheme)?.every((point) => point >= 0) ?? false;
  }

  /** Returns undefined if the model places every point by itself, or if there are too few examples. */
  statistics(scheme: Scheme, examples: readonly Shape[]): Statistics | undefined {
    if (this.covers(scheme)) return undefined;
    const template = scheme.template ? [Float64Array.from(scheme.template)] : [];
    return statisticsOf(examples, scheme) ?? statisticsOf(template, scheme);
  }

  meanIn(box: Box, scheme: Scheme, examples: readonly Shape[]): Shape {
    const mean =
      this.statistics(scheme, examples)?.mean ?? selectPoints(this.view.meanShape, this.mappingTo(scheme));
    const own = boundingBox(mean);
    const { x, y } = boxCentre(own);
    const centred = transformShape(similarity(1, 0, { x: -x, y: -y }), mean);
    return transformShape(similarity(boxSize(box) / boxSize(own), 0, boxCentre(box)), centred);
  }

  /** Points that neither the fit nor the examples can place are missing. */
  fromFit(fit: Shape, scheme: Scheme, examples: readonly Shape[]): Shape {
    const statistics = this.statistics(scheme, examples);
    const shared = selectPoints(fit, this.mappingTo(scheme));
    const pose = statistics && poseOf(statistics.mean, shared);
    return pose ? likeliest(statistics, pose, shared) : shared;
  }

  mappingTo(scheme: Scheme): number[] {
    const mapping = pointMapping(this.view.scheme, scheme);
    if (mapping) return mapping;
    throw new InputError(
      `This model (${this.view.scheme.id}) has no points in common with ${scheme.id}. ` +
        'Place a face by hand, then start from the mean shape or train a model on it.',
    );
  }

  /** Pinned points keep their exact place, and missing ones stay missing. */
  refit(
    image: WarpedImage,
    points: Shape,
    pins: readonly number[],
    scheme: Scheme,
    examples: readonly Shape[],
  ): Shape {
    const known = this.statistics(scheme, examples);
    const pinned = selectPoints(
      points,
      span(0, scheme.pointCount - 1).map((point) => (pins.includes(point) ? point : -1)),
    );
    const toModel = pointMapping(scheme, this.view.scheme);
    const fitted =
      toModel && this.view.fitPinned(image, selectPoints(points, toModel), selectPoints(pinned, toModel));
    const pose = known && poseOf(known.mean, points);
    if (!fitted && !pose)
      throw new InputError(
        `Too few of this face's points are in the model (${this.view.scheme.id}) to refit it.`,
      );
    const targets = fitted ? over(pinned, selectPoints(fitted, this.mappingTo(scheme))) : pinned;
    const shape = pose ? likeliest(known, pose, targets, pins) : over(targets, points);
    return shape.map((value, i) => (Number.isNaN(points[i]) ? NaN : value));
  }
}
