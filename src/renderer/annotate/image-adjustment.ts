import { clamp } from '../../core/numbers.ts';
import type { Box } from '../../core/shapes/shape.ts';
import type { Picture } from '../api/pictures.ts';

/** How the picture is shown. The file and the models never see it. */
export interface ImageAdjustment {
  brightness: number;
  gamma: number;
}

export const NO_ADJUSTMENT: ImageAdjustment = { brightness: 1, gamma: 1 };
export const ADJUSTMENT_RANGE = { min: 0.4, max: 4 };

const SAMPLE_SIDE = 32;

/** Changes the pixels that were drawn, so its cost depends on the size of the canvas and not of the picture. */
export function applyAdjustment(
  context: CanvasRenderingContext2D,
  { brightness, gamma }: ImageAdjustment,
): void {
  if (brightness === 1 && gamma === 1) return;
  const levels = Uint8ClampedArray.from(
    { length: 256 },
    (_, v) => 255 * ((brightness * v) / 255) ** (1 / gamma),
  );
  const image = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  const { data } = image;
  for (let i = 0; i < data.length; i += 4) {
    data[i] = levels[data[i]!]!;
    data[i + 1] = levels[data[i + 1]!]!;
    data[i + 2] = levels[data[i + 2]!]!;
  }
  context.putImageData(image, 0, 0);
}

/** Finds the gamma that maps the median level of a region to slightly above mid-grey. */
export function autoGamma({ bitmap, width }: Picture, region: Box): ImageAdjustment {
  const context = new OffscreenCanvas(SAMPLE_SIDE, SAMPLE_SIDE).getContext('2d')!;
  context.scale(SAMPLE_SIDE / region.width, SAMPLE_SIDE / region.height);
  context.drawImage(bitmap, -region.x, -region.y, width, (width * bitmap.height) / bitmap.width);
  const { data } = context.getImageData(0, 0, SAMPLE_SIDE, SAMPLE_SIDE);
  const greens = data.filter((_, i) => i % 4 === 1 && data[i + 2]! > 0).sort();
  const median = Math.max(1, greens[greens.length >> 1] ?? 128) / 256;
  const gamma = Math.log(median) / Math.log(0.55);
  return { brightness: 1, gamma: clamp(gamma, ADJUSTMENT_RANGE.min, ADJUSTMENT_RANGE.max) };
}
