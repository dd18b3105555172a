import type { Scheme } from '../shapes/scheme.ts';
import {
  boundingBox,
  boxSize,
  distance,
  hasPoint,
  pointAt,
  type Point,
  type Shape,
} from '../shapes/shape.ts';

export type Normaliser = 'outer eye corners' | 'face size';

/** RMSE is in pixels of a canonical image in which the normaliser has this length. */
export const CANONICAL_LENGTH: Record<Normaliser, number> = { 'outer eye corners': 80, 'face size': 128 };

/**
 * Toward the profile the eye corners come to coincide. From about 55° on, this share of the distance from the
 * eyes to the mouth stands in for theirs.
 */
const MIN_WIDTH_PER_HEIGHT = 0.75;

export function normaliserOf(scheme: Scheme): Normaliser {
  return scheme.eyeCorners ? 'outer eye corners' : 'face size';
}

export function normalisingLengthName(normaliser: Normaliser): string {
  return normaliser === 'face size' ? normaliser : `distance between the ${normaliser}`;
}

/** The length that errors on this label are divided by; NaN if it lacks an outer eye corner. */
export function normalisingLength(label: Shape, scheme: Scheme): number {
  if (!scheme.eyeCorners) return boxSize(boundingBox(label));
  const [left, , , right] = scheme.eyeCorners;
  const across = distance(pointAt(label, left), pointAt(label, right));
  if (!scheme.mouthCorners) return across;
  const down = distance(midpoint(label, left, right), midpoint(label, ...scheme.mouthCorners));
  return MIN_WIDTH_PER_HEIGHT * down > across ? MIN_WIDTH_PER_HEIGHT * down : across;
}

function midpoint(shape: Shape, a: number, b: number): Point {
  return { x: (shape[2 * a]! + shape[2 * b]!) / 2, y: (shape[2 * a + 1]! + shape[2 * b + 1]!) / 2 };
}

/** Mean and root-mean-square distance over those of `points` that both shapes have; NaN if none. */
export function pointErrors(
  label: Shape,
  fit: Shape,
  points: readonly number[],
): { mean: number; rootMeanSquare: number } {
  let count = 0;
  let sum = 0;
  let squares = 0;
  for (const point of points) {
    if (!hasPoint(label, point) || !hasPoint(fit, point)) continue;
    const squared =
      (label[2 * point]! - fit[2 * point]!) ** 2 + (label[2 * point + 1]! - fit[2 * point + 1]!) ** 2;
    count++;
    sum += Math.sqrt(squared);
    squares += squared;
  }
  return { mean: sum / count, rootMeanSquare: Math.sqrt(squares / count) };
}
