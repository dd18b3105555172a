import type { WarpedImage } from '../../features/face-features.ts';
import { GREY_LEVEL } from '../../features/hog.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { normalise } from '../../linalg/dot.ts';
import { compose, similarity, transformShape, type Affine } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { boundingBox, boxCentre, longerSide, type Shape } from '../../shapes/shape.ts';

export const PATCH_SIDE = 72;
/** The landmarks span this many of its pixels, which leaves room for a window around each. */
const SPAN = 56;
/** A descriptor averages blocks of 2 x 2 pixels. */
const DESCRIPTOR_BLOCK = 2;

/** A face, cut out of a frame. */
export interface FacePatch {
  pixels: Int16Array;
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
  { heap }: Kernels,
  image: WarpedImage,
  layout: Shape<'patch'>,
  shape: Shape<'image'>,
): FacePatch {
  using _ = heap.scope();
  const toImage = fitSimilarity(layout, shape);
  const address = heap.reserve(2 * PATCH_SIDE ** 2);
  image.pyramid.warp(compose(image.toImage, toImage), { address, width: PATCH_SIDE, height: PATCH_SIDE });
  return { pixels: heap.view(Int16Array, address, PATCH_SIDE ** 2).slice(), toImage };
}

/** Describes a face by its coarse gradients, at unit length, so that a dot product is a cosine similarity. */
export function descriptorOf({ pixels }: FacePatch): Float64Array {
  const margin = (PATCH_SIDE - SPAN) / 2;
  const side = SPAN / DESCRIPTOR_BLOCK;
  const descriptor = new Float64Array(2 * (side - 1) ** 2);
  const above = new Int32Array(side);
  for (let row = 0, i = 0; row < side; row++) {
    let at = (margin + DESCRIPTOR_BLOCK * row) * PATCH_SIDE + margin;
    for (let column = 0, left = 0; column < side; column++, at += DESCRIPTOR_BLOCK) {
      const block = pixels[at]! + pixels[at + 1]! + pixels[at + PATCH_SIDE]! + pixels[at + PATCH_SIDE + 1]!;
      const dx = block - left;
      const dy = block - above[column]!;
      left = above[column] = block;
      if (row === 0 || column === 0) continue;
      // The root keeps one strong edge, such as the head's outline, from outweighing the features.
      const scale = 1 / Math.sqrt(Math.sqrt(dx * dx + dy * dy) + GREY_LEVEL);
      descriptor[i++] = scale * dx;
      descriptor[i++] = scale * dy;
    }
  }
  return normalise(descriptor);
}
