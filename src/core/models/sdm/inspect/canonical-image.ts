import type { WarpedImage } from '../../../features/face-features.ts';
import { roundUp } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { compose, similarity, type Affine } from '../../../shapes/affine.ts';
import { boundingBox, type Box, type Shape } from '../../../shapes/shape.ts';
import type { CanonicalImageData } from '../../interface/inspection.ts';

/** Around the mean shape, in face units. */
const MARGIN = 0.42;

/** The warp keeps six fraction bits. */
export function greyLevel(fixed: number): number {
  return fixed / 64;
}

/** The part of the canonical image that is worth showing, in face units. */
export function regionAround(mean: Shape): Box {
  const { x, y, width, height } = boundingBox(mean);
  return { x: x - MARGIN, y: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
}

/** A region as a stage of this scale sees it in `frame`. */
export function canonicalImage(
  { heap }: Kernels,
  { pyramid, toImage }: WarpedImage,
  frame: Affine,
  { x, y, ...size }: Box,
  scale: number,
): CanonicalImageData {
  using _ = heap.scope();
  const width = roundUp(size.width * scale + 1, 8);
  const height = Math.ceil(size.height * scale + 1);
  const canvas = heap.zeros(Int16Array, width * height);
  pyramid.warp(compose(toImage, compose(frame, similarity(1 / scale, 0, { x, y }))), {
    address: canvas.byteOffset,
    width,
    height,
  });
  const pixels = Uint8Array.from(canvas, (value) => Math.round(greyLevel(value)));
  return { x, y, step: 1 / scale, width, height, pixels };
}
