import type { Scheme } from '../shapes/scheme.ts';
import { hasPoint, type Shape } from '../shapes/shape.ts';

export type Normaliser = 'outer eye corners' | 'face size';

/** RMSE is in pixels of a canonical image in which the normaliser has this length. */
export const CANONICAL_LENGTH: Record<Normaliser, number> = { 'outer eye corners': 80, 'face size': 128 };

export function normaliserOf(scheme: Scheme): Normaliser {
  return scheme.eyeCorners ? 'outer eye corners' : 'face size';
}

export function normalisingLengthName(normaliser: Normaliser): string {
  return normaliser === 'face size' ? normaliser : `distance between the ${normaliser}`;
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
