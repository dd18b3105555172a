import { intersectionArea, type Box } from '../shapes/shape.ts';

/** Whether most of the smaller box lies in the other, as a face's landmarks do in its head's box. */
export function boxesOfSameFace(a: Box, b: Box): boolean {
  return intersectionArea(a, b) > 0.5 * Math.min(a.width * a.height, b.width * b.height);
}
