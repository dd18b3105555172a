import type { Scheme } from './scheme.ts';
import { boundingBox, boxSize, distance, pointAt, type Point, type Shape } from './shape.ts';

/**
 * Toward the profile the eye corners come to coincide. From about 55° on, this share of the distance from the
 * eyes to the mouth stands in for theirs.
 */
const MIN_WIDTH_PER_HEIGHT = 0.75;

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
