import { pointErrors } from '../metrics/face-error.ts';
import type { Face } from '../records/frame.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  distance,
  hasPoint,
  pointAt,
  presentPoints,
  selectPoints,
  type Point,
  type Shape,
} from '../shapes/shape.ts';
import type { Finding } from './finding.ts';

/** A fault is gone once less than this share of it is left. */
const REPAIRED = 0.5;
/** Where nothing says where the points belong, they must have moved by this share of the face's size. */
const MOVED = 0.05;

/** The length of the mean offset, in which the scatter of single points cancels out. */
function shiftBetween(a: Shape, b: Shape): number {
  const offsets = a.map((value, i) => value - b[i]!);
  const points = presentPoints(offsets).map((point) => pointAt(offsets, point));
  const sum = (axis: 'x' | 'y'): number => points.reduce((total, point) => total + point[axis], 0);
  return Math.hypot(sum('x'), sum('y')) / points.length;
}

/** A point that has been marked as missing is no longer at fault. */
function hasFault({ fault, points, target }: Finding, examined: Shape, current: Shape): boolean {
  const suspected = points.length > 0 ? points : Array.from({ length: examined.length / 2 }, (_, i) => i);
  const [before, now] = [selectPoints(examined, suspected), selectPoints(current, suspected)];
  const kept = presentPoints(now).filter((point) => hasPoint(before, point));
  if (!target) return pointErrors(before, now, kept).mean < MOVED * boxSize(boundingBox(examined));
  const right = Float64Array.from(target, (value) => value ?? NaN);
  if (fault === 'offset') return shiftBetween(now, right) >= REPAIRED * shiftBetween(before, right);
  const groups = fault === 'stray' ? kept.map((point) => [point]) : [kept];
  return groups.some(
    (group) => pointErrors(right, now, group).mean >= REPAIRED * pointErrors(right, before, group).mean,
  );
}

function gap(a: Face, b: Face): number {
  const centre = ({ landmarks }: Face): Point => boxCentre(boundingBox(landmarks!.points));
  const apart = a.landmarks && b.landmarks ? distance(centre(a), centre(b)) : NaN;
  return Number.isNaN(apart) ? Infinity : apart;
}

/**
 * Which of a frame's `current` faces still has the fault that was found in `examined[face]`, if any. Faces are
 * matched by their place, as others may have been added or deleted since.
 */
export function faceWithFault(
  finding: Finding,
  face: number,
  examined: readonly Face[],
  current: readonly Face[],
): number | undefined {
  const suspect = examined[face];
  const index = current.findIndex(
    (one) =>
      suspect?.landmarks &&
      one.landmarks?.scheme === suspect.landmarks.scheme &&
      examined.every((other) => gap(one, other) >= gap(one, suspect)) &&
      hasFault(finding, suspect.landmarks.points, one.landmarks.points),
  );
  return index < 0 ? undefined : index;
}
