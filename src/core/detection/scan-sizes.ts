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

/** The sizes that every search covers, unless it ends early. */
export function usualSizes({ width, height }: Pyramid): SizeRange {
  return {
    largest: LARGEST_SHARE * Math.min(width, height),
    smallest: SMALLEST_SHARE * Math.max(width, height),
  };
}

/** Yields the largest size first, so that a caller can stop before the costly fine scales. */
export function* scanSizes(
  pyramid: Pyramid,
  range: SizeRange,
  minPixels: number,
  step: number,
): Generator<number> {
  const usual = usualSizes(pyramid);
  let size = Math.min(range.largest, usual.largest);
  for (; size >= Math.max(minPixels, usual.smallest, range.smallest); size /= step) yield size;
}
