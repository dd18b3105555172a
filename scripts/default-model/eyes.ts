import { mean } from '../../src/core/numbers.ts';
import { distance, pointAt, type Shape } from '../../src/core/shapes/shape.ts';

/** In `face68`: each upper lid's point, and the lower lid's point under it. */
export const LIDS = [
  [37, 41],
  [38, 40],
  [43, 47],
  [44, 46],
] as const;

/** The mean gap between the lids over the eye's width (Soukupová and Čech, 2016). */
export function eyeAspectRatio(shape: Shape): number {
  const gap = (from: number, to: number): number => distance(pointAt(shape, from), pointAt(shape, to));
  return mean(LIDS.map(([upper, lower]) => gap(upper, lower) / (upper < 42 ? gap(36, 39) : gap(42, 45))));
}
