import { landmarksOf, type Face, type Landmarks } from '../records/frame.ts';
import { boundingBox, boxSize, type Shape } from '../shapes/shape.ts';

/** 0 if no point is placed. */
export function faceSize(shape: Shape): number {
  const box = boundingBox(shape);
  return box.width > 0 ? boxSize(box) : 0;
}

/** Largest first. */
export function landmarksBySize(faces: readonly Face[]): Landmarks[] {
  return landmarksOf({ faces }).sort((a, b) => faceSize(b.points) - faceSize(a.points));
}
