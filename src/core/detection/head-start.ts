import { similarity, type Affine } from '../shapes/affine.ts';
import { boundingBox, boxCentre, type Shape } from '../shapes/shape.ts';

/** A head's frame is about this much larger than its landmarks. */
const HEAD_SIZE = 1.25;

/** Near enough to the head that has these landmarks for the head finder to settle on it. */
export function headFrameAround(shape: Shape): Affine {
  const box = boundingBox(shape);
  return similarity(HEAD_SIZE * Math.max(box.width, box.height), 0, boxCentre(box));
}
