import type { WarpedImage } from '../../features/face-features.ts';
import { GREY_LEVEL } from '../../features/hog.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { compose, similarity, transformShape, type Affine } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { boundingBox, boxCentre, longerSide, type Shape } from '../../shapes/shape.ts';

export const PATCH_SIDE = 72;
/** The landmarks span this many of its pixels, which leaves room for a window around each. */
const SPAN = 56;
const MARGIN = (PATCH_SIDE - SPAN) / 2;
/** A descriptor has a gradient for each 2 x 2 pixels of that span. */
const BLOCKS = SPAN / 2;

/** A face, cut out of a frame. */
export interface FacePatch {
  pixels: Int16Array;
  /** Its coarse gradients, at unit length, so that a dot product is a cosine similarity. */
  descriptor: Float32Array;
  toImage: Affine<'patch', 'image'>;
}

/** Where a face's points lie in its patches. It needs nothing of the model, so it serves every kind. */
export function layoutOf(shape: Shape<'image'>): Shape<'patch'> {
  const box = boundingBox(shape);
  const scale = SPAN / longerSide(box);
  const { x, y } = boxCentre(box);
  const middle = (PATCH_SIDE - 1) / 2;
  return transformShape(similarity(scale, 0, { x: middle - scale * x, y: middle - scale * y }), shape);
}

export function cutPatch(
  kernels: Kernels,
  image: WarpedImage,
  layout: Shape<'patch'>,
  shape: Shape<'image'>,
): FacePatch {
  const { heap } = kernels;
  using _ = heap.scope();
  const toImage = fitSimilarity(layout, shape);
  const address = heap.reserve(2 * PATCH_SIDE ** 2);
  image.pyramid.warp(compose(image.toImage, toImage), { address, width: PATCH_SIDE, height: PATCH_SIDE });
  const gradients = heap.reserve(8 * BLOCKS ** 2);
  // The root keeps one strong edge, such as the head's outline, from outweighing the features.
  kernels.rootedGradients(address + 2 * MARGIN * (PATCH_SIDE + 1), PATCH_SIDE, BLOCKS, GREY_LEVEL, gradients);
  return {
    pixels: heap.view(Int16Array, address, PATCH_SIDE ** 2).slice(),
    descriptor: heap.view(Float32Array, gradients, 2 * BLOCKS ** 2).slice(),
    toImage,
  };
}

/** The cosine between two descriptors. `dot` is slower, since it meets arrays of every type. */
export function similarityOf(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i += 2) sum += a[i]! * b[i]! + a[i + 1]! * b[i + 1]!;
  return sum;
}
