import type { Crop } from '../image/pyramid.ts';
import type { GreyImage } from '../records/frame.ts';
import { compose, MIRROR, similarity } from '../shapes/affine.ts';
import { mirrored } from '../shapes/mean-shape.ts';
import type { Scheme } from '../shapes/scheme.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import type { WarpedImage } from './face-features.ts';

/** Maps between a picture and its mirror image, in either direction, or does nothing if it is not mirrored. */
export class Mirroring {
  private readonly mirror: readonly number[] | undefined;

  constructor({ mirror }: Scheme, isMirrored: boolean) {
    this.mirror = isMirrored ? mirror : undefined;
  }

  picture(picture: WarpedImage): WarpedImage {
    return this.mirror ? { ...picture, toImage: compose(picture.toImage, MIRROR) } : picture;
  }

  shape(shape: Shape): Shape {
    return this.mirror ? mirrored(shape, this.mirror) : shape;
  }

  box(box: Box): Box {
    return this.mirror ? { ...box, x: -box.x - box.width } : box;
  }

  angle(angle: number): number {
    return this.mirror ? -angle : angle;
  }

  /** Reorders an array that has one value for each point. */
  values(values: Float32Array): Float32Array {
    return this.mirror ? Float32Array.from(this.mirror, (point) => values[point]!) : values;
  }
}

/** Flips the pixels. `fromImage` takes mirrored coordinates to those of the flipped image. */
export function mirrorImage({ width, height, pixels }: GreyImage): Crop {
  const flipped = new Uint8Array(pixels);
  for (let row = 0; row < height; row++) flipped.subarray(row * width, (row + 1) * width).reverse();
  return { image: { width, height, pixels: flipped }, fromImage: similarity(1, 0, { x: width - 1, y: 0 }) };
}
