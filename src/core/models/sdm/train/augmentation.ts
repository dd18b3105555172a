// Photometric augmentation of the training images: occlusion, underexposure and loss of resolution.
import type { Pyramid } from '../../../image/pyramid.ts';
import type { Random } from '../../../random.ts';
import { pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';

const OCCLUDED_SHARE = 0.5;
const DARK_SHARE = 0.2;

/** Degrades an image that has just been loaded. `unit` is the distance between its eye corners, in pixels. */
export function degrade(pyramid: Pyramid, label: Shape, unit: number, random: Random): void {
  const kind = random.unit();
  if (kind < OCCLUDED_SHARE) occlude(pyramid, label, unit, random);
  else if (kind < OCCLUDED_SHARE + DARK_SHARE) darken(pyramid.pixels, random);
  else pyramid.coarsen(unit / logUniform(12, 36, random));
}

function logUniform(low: number, high: number, random: Random): number {
  return low * (high / low) ** random.unit();
}

/** Paints a slanted oval near one of the points, in one grey or with pixels from elsewhere in the image. */
function occlude({ pixels, width, height }: Pyramid, label: Shape, unit: number, random: Random): void {
  const near = pointAt(label, random.below(pointCount(label)));
  const [x, y] = [near.x + random.within(0.3 * unit), near.y + random.within(0.3 * unit)];
  const [across, down] = [unit * logUniform(0.15, 0.55, random), unit * logUniform(0.15, 0.55, random)];
  const slant = random.within(0.7);
  const grey = random.unit() < 0.3 ? random.below(256) : undefined;
  const elsewhere = random.below(pixels.length);
  for (let row = Math.max(0, Math.ceil(y - down)); row < Math.min(height, y + down); row++) {
    const middle = x + slant * (row - y);
    const half = across * Math.sqrt(1 - ((row - y) / down) ** 4);
    const end = row * width + Math.min(width, middle + half);
    // The pixels are read backward, so that a copied eye or mouth is upside down.
    for (let at = row * width + Math.max(0, Math.ceil(middle - half)); at < end; at++) {
      pixels[at] = grey ?? pixels[Math.abs(elsewhere - at)]!;
    }
  }
}

/** Simulates underexposure, which leaves few grey levels and lets the sensor's noise show. */
function darken(pixels: Uint8Array, random: Random): void {
  const [white, gamma] = [logUniform(40, 160, random), logUniform(1, 2.2, random)];
  const grain = logUniform(2, 12, random) / 2 ** 32;
  const levels = new Float32Array(256).map((_, level) => white * (level / 255) ** gamma);
  let noise = random.below(2 ** 31);
  for (let i = 0; i < pixels.length; i++) {
    noise = (Math.imul(noise, 1664525) + 1013904223) | 0;
    pixels[i] = levels[pixels[i]!]! + grain * (noise + 2 ** 31);
  }
}
