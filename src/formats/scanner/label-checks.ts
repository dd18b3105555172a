/** Checks for placeholder points, and for labels that were made on a picture of another size. */
import type { Face } from '../../core/records/frame.ts';
import { pointAt, presentPoints } from '../../core/shapes/shape.ts';
import type { Labels } from '../labels/label-format.ts';
import type { Size } from '../media/raster.ts';

/** Fewer points than this may meet, or lie beyond an edge, by chance. */
const FEWEST_POINTS = 5;
const PLACEHOLDERS = [0, -1];

/** Scripts write `0 0` or `-1 -1` for a point that they lack. Only one real point can lie there. */
export function withoutPlaceholders(labels: Labels): Labels {
  const origin = labels.origin ?? 0;
  const unused = [...(labels.unused ?? [])];
  const faces = labels.faces.flatMap((face): Face[] => {
    const { landmarks } = face;
    if (!landmarks || labels.grid || !landmarks.points.some((value) => value + origin <= 0)) return [face];
    const present = presentPoints(landmarks.points);
    const blank = present.filter((point) => {
      const { x, y } = pointAt(landmarks.points, point);
      return x === y && PLACEHOLDERS.includes(x + origin);
    });
    if (blank.length < 2 || present.length < FEWEST_POINTS) return [face];
    unused.push('Several points are at 0, 0 or at -1, -1, and were taken as missing.');
    if (blank.length === present.length) return face.box ? [{ ...face, landmarks: undefined }] : [];
    const points = landmarks.points.slice();
    for (const point of blank) points.fill(NaN, 2 * point, 2 * point + 2);
    return [{ ...face, landmarks: { ...landmarks, points } }];
  });
  return { ...labels, faces, unused };
}

function liesOutside({ landmarks }: Face, { width, height }: Size): boolean {
  if (!landmarks) return false;
  const points = presentPoints(landmarks.points).map((point) => pointAt(landmarks.points, point));
  const outside = points.filter(({ x, y }) => x < -1 || y < -1 || x > width || y > height);
  return points.length >= FEWEST_POINTS && outside.length > 0.75 * points.length;
}

/** Returns a warning if the labels seem made for a picture of another size. */
export function sizeWarning({ faces, width, grid }: Labels, size: Size): string | undefined {
  const advice =
    'If the picture was resized or cropped after it was labelled, the points are in the wrong places.';
  if (width && width !== size.width && width !== size.height)
    return `It was read, but it gives another width than the picture has. ${advice}`;
  // Our own exports state their grid, and their points are where somebody saw them.
  return !grid && faces.some((face) => liesOutside(face, size))
    ? `It was read, but most points of a face lie outside the picture. ${advice}`
    : undefined;
}
