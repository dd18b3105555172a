import type { Random } from '../../src/core/random.ts';
import type { GreyImage } from '../../src/core/records/frame.ts';
import type { Box } from '../../src/core/shapes/shape.ts';
import type { Raster } from '../../src/formats/media/raster.ts';

/** In levels of 255: how far the wall strays from grey, from its neighbour, and below its brightest. */
const WALL = { tint: 14, step: 5, shade: 60 };

/** 1 where a plain pale wall shows. Undefined if the face is as pale as the wall. */
export function wallMask({ width, height, pixels }: Raster, face: Box): Uint8Array | undefined {
  const level = (at: number): number => pixels[3 * at + 1]!;
  const corners = [2 * width + 2, 3 * width - 3];
  const darkest = Math.max(...corners.map(level)) - WALL.shade;
  const isWall = (at: number): boolean =>
    level(at) > darkest && Math.abs(pixels[3 * at]! - pixels[3 * at + 2]!) < WALL.tint;
  const mask = new Uint8Array(width * height);
  const open = corners.filter(isWall);
  for (let at = open.pop(); at !== undefined; at = open.pop()) {
    for (const next of [at - 1, at + 1, at - width, at + width]) {
      if (mask[next] !== 0 || !isWall(next)) continue;
      mask[next] = 1;
      if (Math.abs(level(next) - level(at)) <= WALL.step) open.push(next);
    }
  }
  const row = Math.round(face.y + face.height / 2) * width;
  const across = mask.subarray(row + Math.round(face.x), row + Math.round(face.x + face.width));
  return across.filter(Boolean).length < across.length / 2 ? mask : undefined;
}

/** Replaces the wall by part of another picture, repeated in mirror images if it is too small. */
export function withBackdrop(
  image: GreyImage,
  wall: Uint8Array,
  backdrop: GreyImage,
  random: Random,
): GreyImage {
  const { width, height } = image;
  const [left, top] = [random.below(backdrop.width), random.below(backdrop.height)];
  const folded = (at: number, length: number): number => Math.abs((at % (2 * length - 2)) - length + 1);
  const pixels = image.pixels.slice();
  for (let y = 0, at = 0; y < height; y++) {
    const row = folded(top + y, backdrop.height) * backdrop.width;
    for (let x = 0; x < width; x++, at++) {
      // The head's outline is mixed with the wall, and would be left as a pale rim.
      if (wall[at] || wall[at - 1] || wall[at + 1])
        pixels[at] = backdrop.pixels[row + folded(left + x, backdrop.width)]!;
    }
  }
  return { width, height, pixels };
}
