import { clamp } from '../../core/numbers.ts';

const DRAWS = 8192;
/** Steps of this share of the picture spread the draws over all columns and channels, whatever its width. */
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;
/** The share of samples at each end that may be dead or hot pixels. */
const OUTLIERS = 0.001;
/** A picture whose samples span less of the range than this does not use the depth that its file declares. */
const NARROW = 1 / 2;

/**
 * Cameras put 10-bit, 12-bit or infrared readings into 16-bit files, and floats have no fixed `white`. Such a picture
 * is stretched to 8 bits from its darkest to its brightest value. The result is undefined if the picture fills its
 * range, or is flat.
 */
export function stretchedLevels(samples: Uint16Array | Float32Array, white: number): Uint8Array | undefined {
  const drawn = new Float32Array(DRAWS)
    .map((_, i) => samples[Math.floor(((i * GOLDEN_RATIO) % 1) * samples.length)]!)
    .filter(Number.isFinite)
    .sort();
  const outliers = Math.floor(OUTLIERS * drawn.length);
  const [darkest, brightest] = [drawn[outliers] ?? 0, drawn.at(-1 - outliers) ?? 0];
  const range = brightest - darkest;
  if (range === 0 || range >= NARROW * white) return undefined;
  const pixels = new Uint8Array(samples.length);
  for (let i = 0; i < pixels.length; i++)
    pixels[i] = clamp((255 * (samples[i]! - darkest)) / range + 0.5, 0, 255);
  return pixels;
}
