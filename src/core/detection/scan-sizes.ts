import type { Pyramid } from '../image/pyramid.ts';

/** The smallest face is this share of the image's longer side, which bounds the time for any image. */
const SMALLEST_SHARE = 1 / 32;
/** The largest is this share of the shorter side, so that tight crops are found. */
const LARGEST_SHARE = 1.25;

/** The sizes to scan, in pixels. `smallest` may be raised while the scan runs. */
export interface SizeRange {
  largest: number;
  smallest: number;
}

/** Yields the largest size first, so that a caller can stop before the costly fine scales. */
export function* scanSizes(
  { width, height }: Pyramid,
  range: SizeRange,
  minPixels: number,
  step: number,
): Generator<number> {
  const finest = Math.max(minPixels, SMALLEST_SHARE * Math.max(width, height));
  let size = Math.min(range.largest, LARGEST_SHARE * Math.min(width, height));
  for (; size >= Math.max(finest, range.smallest); size /= step) yield size;
}
