import type { Raster } from './raster.ts';

/** A quarter turn or mirror image. The stored axes are reversed first, and then swapped. */
export type Turn = Record<'swapped' | 'xBackwards' | 'yBackwards', boolean>;

/** A turn reads down the columns, so it takes strips whose rows stay in the processor's cache. */
const STRIP_ROWS = 64;

export function exifTurn(orientation: number): Turn {
  return {
    swapped: orientation >= 5,
    xBackwards: [2, 3, 7, 8].includes(orientation),
    yBackwards: [3, 4, 6, 7].includes(orientation),
  };
}

function copyRun(from: Uint8Array, at: number, step: number, to: DataView, start: number, end: number): void {
  for (; start + 4 <= end; start += 4, at += 4 * step) {
    const four =
      from[at]! | (from[at + step]! << 8) | (from[at + 2 * step]! << 16) | (from[at + 3 * step]! << 24);
    to.setInt32(start, four, true);
  }
  for (; start < end; at += step) to.setUint8(start++, from[at]!);
}

export function turned(raster: Raster, { swapped, xBackwards, yBackwards }: Turn): Raster {
  if (!swapped && !xBackwards && !yBackwards) return raster;
  const { channels, pixels: stored } = raster;
  const row = channels * raster.width;
  const first = (xBackwards ? row - channels : 0) + (yBackwards ? stored.length - row : 0);
  const [xStep, yStep] = [xBackwards ? -channels : channels, yBackwards ? -row : row];
  const [width, height, across, down] = swapped
    ? [raster.height, raster.width, yStep, xStep]
    : [raster.width, raster.height, xStep, yStep];
  const pixels = new Uint8Array(stored.length);
  const shown = new DataView(pixels.buffer);
  const strip = swapped ? STRIP_ROWS : width;
  for (let left = 0; left < width; left += strip) {
    const count = Math.min(strip, width - left);
    for (let y = 0; y < height; y++) {
      let [from, to] = [first + y * down + left * across, channels * (y * width + left)];
      if (channels === 1) copyRun(stored, from, across, shown, to, to + count);
      else
        for (let x = 0; x < count; x++, from += across)
          for (let channel = 0; channel < channels; channel++) pixels[to++] = stored[from + channel]!;
    }
  }
  return { width, height, channels, pixels };
}
