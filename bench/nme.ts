import { pointErrors } from '../src/core/metrics/face-error.ts';
import { normalisingLength } from '../src/core/shapes/normalising-length.ts';
import type { Scheme } from '../src/core/shapes/scheme.ts';
import { presentPoints, type Shape } from '../src/core/shapes/shape.ts';

/** As a fraction. It is NaN for a label that lacks an eye corner. */
export function nmeOf(
  label: Shape,
  fit: Shape,
  scheme: Scheme,
  points: readonly number[] = presentPoints(label),
): number {
  return pointErrors(label, fit, points).mean / normalisingLength(label, scheme);
}
