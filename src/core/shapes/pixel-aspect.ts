/**
 * A video may be stored with pixels that are not square. Faces are fitted and drawn on the picture as a player
 * shows it, while coordinates in files and in the library always count the stored pixels.
 */
import { IDENTITY, transformBox, transformShape, type Affine } from './affine.ts';
import type { Box, Shape, Space } from './shape.ts';

export interface Size {
  width: number;
  height: number;
}

/** A picture with square pixels. */
export interface DisplaySize extends Size {
  /** The size that stored coordinates refer to, if it differs. */
  stored?: Size;
}

/** Takes the pixel centres of one grid to those of another that covers the same picture. */
function gridMap(from: Size, to: Size): Affine {
  const [xx, yy] = [to.width / from.width, to.height / from.height];
  return { xx, xy: 0, x: (xx - 1) / 2, yx: 0, yy, y: (yy - 1) / 2 };
}

/** Anything that has coordinates in a picture: a face, a prediction, landmarks, or the start of a fit. */
interface Located<S extends Space> {
  points?: Shape<S>;
  box?: Box<S>;
  near?: Box<S>;
  landmarks?: { points: Shape<S> };
}

/** The type of `Item` once its coordinates are in space `S`. */
type Converted<Item, S extends Space> = {
  [Key in keyof Item]: Key extends 'landmarks'
    ? Converted<Item[Key], S>
    : Key extends keyof Located<S>
      ? NonNullable<Located<S>[Key]>
      : Item[Key];
};

function convert<Item extends Located<Space>, To extends Space>(
  map: Affine | undefined,
  item: Item,
): Converted<Item, To> {
  const { points, box, near, landmarks } = item;
  const converted = map && {
    ...item,
    ...(points && { points: transformShape(map, points) }),
    ...(box && { box: transformBox(map, box) }),
    ...(near && { near: transformBox(map, near) }),
    ...(landmarks && { landmarks: convert(map, landmarks) }),
  };
  return (converted ?? item) as Converted<Item, To>;
}

export function inDisplayPixels<Item extends Located<'stored'>>(
  size: DisplaySize | undefined,
  item: Item,
): Converted<Item, 'image'> {
  return convert(size?.stored && gridMap(size.stored, size), item);
}

export function inStoredPixels<Item extends Located<'image'>>(
  size: DisplaySize | undefined,
  item: Item,
): Converted<Item, 'stored'> {
  return convert(size?.stored && gridMap(size, size.stored), item);
}

/** A stored pixel's width over its height; undefined if it is square. */
export function pixelAspectOf({ width, height, stored }: DisplaySize): number | undefined {
  return stored && (width * stored.height) / (height * stored.width);
}

/** The metadata key under which a video's frames hold it. */
export const PIXEL_ASPECT = 'pixel_aspect';

/** Gives a stored shape its true proportions, though not the displayed picture's size. */
export function withSquarePixels(shape: Shape<'stored'>, pixelAspect: unknown): Shape {
  return typeof pixelAspect === 'number' ? transformShape({ ...IDENTITY, xx: pixelAspect }, shape) : shape;
}
