import {
  angleOf,
  compose,
  invert,
  scaleOf,
  similarity,
  transformShape,
  type Affine,
} from '../../../shapes/affine.ts';
import { fitRotation, fitSimilarity } from '../../../shapes/procrustes.ts';
import { span } from '../../../shapes/scheme.ts';
import { selectPoints, type Shape } from '../../../shapes/shape.ts';

export interface Pose {
  /** From face units to the image. */
  frame: Affine;
  /** In face units. */
  shape: Shape;
  /** From the mean shape. */
  distance: number;
}

/** Centred, with a root-mean-square distance of 1 from the centre. */
function standardised(shape: Shape): Shape {
  const count = shape.length / 2;
  const centre = [0, 1].map((axis) => shape.reduce((sum, value, i) => sum + (i % 2 === axis ? value : 0), 0));
  const centred = shape.map((value, i) => value - centre[i % 2]! / count);
  const size = Math.hypot(...centred) / Math.sqrt(count);
  return centred.map((value) => value / size);
}

/** With position and size taken out, but not rotation. */
function procrustesDistance(a: Shape, b: Shape): number {
  const other = standardised(b);
  return Math.hypot(...standardised(a).map((value, i) => value - other[i]!));
}

/** Moves and scales a shape onto the mean, then turns it, judging by `points`. The angle is clockwise, in radians. */
export function superimpose(
  shape: Shape,
  mean: Shape,
  points: readonly number[],
): { before: Pose; after: Pose; angle: number } {
  const chosen = span(0, mean.length / 2 - 1).map((point) => (points.includes(point) ? point : -1));
  const poseIn = (frame: Affine): Pose => {
    const placed = transformShape(invert(frame), shape);
    const distance = procrustesDistance(selectPoints(placed, points), selectPoints(mean, points));
    return { frame, shape: placed, distance };
  };
  const fit = fitSimilarity(mean, selectPoints(shape, chosen));
  const before = poseIn(similarity(scaleOf(fit), 0, fit));
  const rotation = fitRotation(selectPoints(before.shape, chosen), mean);
  return { before, after: poseIn(compose(before.frame, invert(rotation))), angle: angleOf(rotation) };
}
