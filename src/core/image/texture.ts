import type { Size } from '../shapes/pixel-aspect.ts';
import type { Shape } from '../shapes/shape.ts';
import { scanTriangle, type Triangle } from './piecewise-affine.ts';

/** The pixels run row by row, with each pixel's channels together. */
export interface Picture extends Size {
  channels: number;
  pixels: ArrayLike<number>;
}

/** The shape-free frame: a mesh laid on a grid. A texture holds the channels of each pixel that it covers. */
export interface TextureFrame extends Size {
  reference: Shape;
  triangles: Triangle[];
}

/** The grid's pixels, as y × width + x, in a texture's order. */
export function coveredPixels(frame: TextureFrame): number[] {
  const covered: number[] = [];
  for (const triangle of frame.triangles) {
    scanTriangle(frame.reference, triangle, frame, (y, left, right) => {
      for (let x = left; x < right; x++) covered.push(y * frame.width + x);
    });
  }
  return covered;
}

/** Samples bilinearly, and repeats the edge pixels outside the picture. */
export function valueAt(picture: Picture, x: number, y: number, channel: number): number {
  const { width, height, channels, pixels } = picture;
  const u = Math.max(0, Math.min(width - 1, x));
  const v = Math.max(0, Math.min(height - 1, y));
  const across = u - Math.floor(u);
  const down = v - Math.floor(v);
  const at = (Math.floor(v) * width + Math.floor(u)) * channels + channel;
  const right = across > 0 ? channels : 0;
  const below = at + (down > 0 ? width * channels : 0);
  const upper = pixels[at]! + across * (pixels[at + right]! - pixels[at]!);
  const lower = pixels[below]! + across * (pixels[below + right]! - pixels[below]!);
  return upper + down * (lower - upper);
}
