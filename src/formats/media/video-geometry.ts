/** Computes where a player puts a video's pixels. */
import type { DisplaySize, Size } from '../../core/shapes/pixel-aspect.ts';
import type { Raster } from './raster.ts';

/** A picture whose shape is this close to the window's fills it. */
const SAME_SHAPE = 0.01;

/** Players keep the height, and stretch the width until the pixels are square. */
export function shownSize(stored: Size, pixelAspect: number): DisplaySize {
  const width = Math.round(stored.width * pixelAspect);
  return width === stored.width ? stored : { width, height: stored.height, stored };
}

/** Returns the largest size of this `shape`, a width over a height, that fits into the window. */
export function sizeWithin({ width, height }: Size, shape: number): Size {
  if (Math.abs((shape * height) / width - 1) < SAME_SHAPE) return { width, height };
  return {
    width: Math.min(width, Math.ceil(height * shape)),
    height: Math.min(height, Math.ceil(width / shape)),
  };
}

/** Centres the picture on a black background. */
export function centredIn({ width, height }: Size, raster: Raster): Raster {
  if (raster.width === width && raster.height === height) return raster;
  const { channels } = raster;
  const pixels = new Uint8Array(width * height * channels);
  const corner = ((height - raster.height) >> 1) * width + ((width - raster.width) >> 1);
  const row = raster.width * channels;
  for (let y = 0; y < raster.height; y++)
    pixels.set(raster.pixels.subarray(y * row, (y + 1) * row), (corner + y * width) * channels);
  return { width, height, channels, pixels };
}

/** A display matrix sends the stored pixel (x, y) to (a x + c y, b x + d y). This is its nearest quarter turn or mirror image. */
function orientationOf(
  displayMatrix: Buffer | null,
): Record<'turned' | 'xBackwards' | 'yBackwards', boolean> {
  const entry = (at: number): number =>
    displayMatrix && displayMatrix.length >= 36 ? displayMatrix.readInt32LE(at) : 0;
  const [a, b, c, d] = [entry(0), entry(4), entry(12), entry(16)];
  const turned = Math.abs(b) > Math.abs(a);
  return { turned, xBackwards: (turned ? b : a) < 0, yBackwards: (turned ? c : d) < 0 };
}

export function uprightSize(
  { width, height, stored }: DisplaySize,
  displayMatrix: Buffer | null,
): DisplaySize {
  const size = orientationOf(displayMatrix).turned ? { width: height, height: width } : { width, height };
  return stored ? { ...size, stored: uprightSize(stored, displayMatrix) } : size;
}

export function upright(raster: Raster, displayMatrix: Buffer | null): Raster {
  const { turned, xBackwards, yBackwards } = orientationOf(displayMatrix);
  if (!turned && !xBackwards && !yBackwards) return raster;

  const { width, height, channels, pixels } = raster;
  const [xStep, yStep] = turned ? [height, 1] : [1, width];
  const shown = new Uint8Array(pixels.length);
  for (let y = 0, from = 0; y < height; y++) {
    const row = (yBackwards ? height - 1 - y : y) * yStep;
    for (let x = 0; x < width; x++) {
      const to = channels * (row + (xBackwards ? width - 1 - x : x) * xStep);
      for (let channel = 0; channel < channels; channel++) shown[to + channel] = pixels[from++]!;
    }
  }
  return { ...uprightSize(raster, displayMatrix), channels, pixels: shown };
}
