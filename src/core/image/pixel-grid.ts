/**
 * A video may be stored with pixels that are not square. Faces are fitted and drawn on the picture as a player
 * shows it, while coordinates in files and in the library always count the stored pixels.
 */
import { IDENTITY, transformShape, type Affine } from '../shapes/affine.ts';
import type { Shape } from '../shapes/shape.ts';

export interface Size {
  width: number;
  height: number;
}

/** A picture with square pixels. */
export interface ShownSize extends Size {
  /** The size that its coordinates refer to, if that is another. */
  stored?: Size;
}

/** Takes the pixel centres of one grid to those of another that covers the same picture. */
export function gridMap(from: Size, to: Size): Affine {
  const [xx, yy] = [to.width / from.width, to.height / from.height];
  return { xx, xy: 0, x: (xx - 1) / 2, yx: 0, yy, y: (yy - 1) / 2 };
}

/** A stored pixel's width over its height; undefined if it is square. */
export function pixelAspectOf({ width, height, stored }: ShownSize): number | undefined {
  return stored && (width * stored.height) / (height * stored.width);
}

/** A stored shape in its true proportions. */
export function unstretched(shape: Shape, pixelAspect = 1): Shape {
  return pixelAspect === 1 ? shape : transformShape({ ...IDENTITY, xx: pixelAspect }, shape);
}
