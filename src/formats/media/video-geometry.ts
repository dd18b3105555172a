/** Computes where a player puts a video's pixels. */
import type { DisplaySize, Size } from '../../core/shapes/pixel-aspect.ts';
import { turned, type Turn } from './orientation.ts';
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
function orientationOf(displayMatrix: Buffer | null): Turn {
  const entry = (at: number): number =>
    displayMatrix && displayMatrix.length >= 36 ? displayMatrix.readInt32LE(at) : 0;
  const [a, b, c, d] = [entry(0), entry(4), entry(12), entry(16)];
  const swapped = Math.abs(b) > Math.abs(a);
  return { swapped, xBackwards: (swapped ? b : a) < 0, yBackwards: (swapped ? c : d) < 0 };
}

export function uprightSize(
  { width, height, stored }: DisplaySize,
  displayMatrix: Buffer | null,
): DisplaySize {
  const size = orientationOf(displayMatrix).swapped ? { width: height, height: width } : { width, height };
  return stored ? { ...size, stored: uprightSize(stored, displayMatrix) } : size;
}

export function upright(raster: Raster, displayMatrix: Buffer | null): Raster {
  return { ...turned(raster, orientationOf(displayMatrix)), ...uprightSize(raster, displayMatrix) };
}
