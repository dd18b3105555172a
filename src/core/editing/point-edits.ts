import type { Landmarks } from '../records/frame.ts';
import { compose, similarity, transformPoint, type Affine } from '../shapes/affine.ts';
import { hasPoint, pointAt, selectPoints, type Point } from '../shapes/shape.ts';

export function shift(x: number, y: number): Affine {
  return similarity(1, 0, { x, y });
}

/** Scales and turns clockwise, leaving `pivot` where it is. The turn is rigid in pixels `aspect` times as wide as high. */
export function about(pivot: Point, scale: number, angle: number, aspect = 1): Affine {
  const turn = similarity(scale, angle, pivot);
  return compose({ ...turn, xy: turn.xy / aspect, yx: turn.yx * aspect }, shift(-pivot.x, -pivot.y));
}

export function withPoints(
  landmarks: Landmarks,
  indices: readonly number[],
  place: (index: number) => Point,
): Landmarks {
  const points = landmarks.points.slice();
  for (const index of indices) {
    const { x, y } = place(index);
    points.set([x, y], 2 * index);
  }
  return { ...landmarks, points };
}

export function moved(landmarks: Landmarks, indices: readonly number[], motion: Affine): Landmarks {
  return withPoints(landmarks, indices, (index) => transformPoint(motion, pointAt(landmarks.points, index)));
}

/** A missing point has no place, so it is not hidden either. */
export function withMissing(landmarks: Landmarks, indices: readonly number[]): Landmarks {
  const hidden = landmarks.hidden?.filter((index) => !indices.includes(index));
  return { ...withPoints(landmarks, indices, () => ({ x: NaN, y: NaN })), hidden };
}

/** Adds `indices` to `set`, or takes them out if it has them all. */
export function toggled(set: readonly number[], indices: readonly number[]): number[] {
  const hasAll = indices.every((index) => set.includes(index));
  return hasAll ? set.filter((index) => !indices.includes(index)) : [...new Set([...set, ...indices])];
}

export function withHiddenToggled(landmarks: Landmarks, indices: readonly number[]): Landmarks {
  const placed = indices.filter((index) => hasPoint(landmarks.points, index));
  return { ...landmarks, hidden: toggled(landmarks.hidden ?? [], placed) };
}

/** Point i becomes what point `order[i]` was. */
export function renumbered({ scheme, points, hidden }: Landmarks, order: readonly number[]): Landmarks {
  return {
    scheme,
    points: selectPoints(points, order),
    hidden: hidden?.map((point) => order.indexOf(point)),
  };
}
