/**
 * A video may be stored with pixels that are not square. Faces are fitted and drawn on the picture as a player
 * shows it, while coordinates in files and in the library always count the stored pixels.
 */
import { IDENTITY, transformBox, transformShape, type Affine } from './affine.ts';
import type { Box, Shape } from './shape.ts';

export interface Size {
  width: number;
  height: number;
}

/** A picture with square pixels. */
export interface DisplaySize extends Size {
  /** The size that its coordinates refer to, if that is another. */
  stored?: Size;
}

/** Takes the pixel centres of one grid to those of another that covers the same picture. */
function gridMap(from: Size, to: Size): Affine {
  const [xx, yy] = [to.width / from.width, to.height / from.height];
  return { xx, xy: 0, x: (xx - 1) / 2, yx: 0, yy, y: (yy - 1) / 2 };
}

/** Anything that has coordinates in a picture: a face, a prediction, landmarks, or the start of a fit. */
interface Located {
  points?: Shape;
  box?: Box;
  near?: Box;
  landmarks?: { points: Shape };
}

function moved<Item extends Located>(map: Affine, item: Item): Item {
  const { points, box, near, landmarks } = item;
  return {
    ...item,
    ...(points && { points: transformShape(map, points) }),
    ...(box && { box: transformBox(map, box) }),
    ...(near && { near: transformBox(map, near) }),
    ...(landmarks && { landmarks: moved(map, landmarks) }),
  };
}

export function inDisplayPixels<Item extends Located>(size: DisplaySize | undefined, item: Item): Item {
  return size?.stored ? moved(gridMap(size.stored, size), item) : item;
}

export function inStoredPixels<Item extends Located>(size: DisplaySize | undefined, item: Item): Item {
  return size?.stored ? moved(gridMap(size, size.stored), item) : item;
}

/** A stored pixel's width over its height; undefined if it is square. */
export function pixelAspectOf({ width, height, stored }: DisplaySize): number | undefined {
  return stored && (width * stored.height) / (height * stored.width);
}

/** The metadata key under which a video's frames hold it. */
export const PIXEL_ASPECT = 'pixel_aspect';

/** A stored shape in its true proportions. */
export function withSquarePixels(shape: Shape, pixelAspect: unknown): Shape {
  return typeof pixelAspect === 'number' ? transformShape({ ...IDENTITY, xx: pixelAspect }, shape) : shape;
}
