import type { WarpedImage } from '../features/face-features.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { ShapeQuality, ViewModel } from '../models/interface/fitter.ts';
import { viewForYaw } from '../models/interface/yaw-range.ts';
import type { Landmarks } from '../records/frame.ts';
import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { hasPoint, presentPoints, selectPoints } from '../shapes/shape.ts';

/**
 * Estimates how well a label fits its face, in the view that serves its pose. The model's own fit fills in the points
 * that the label lacks. Hidden points, and those that the model lacks, get a confidence of NaN. Returns undefined if
 * the label and the model have no point in common.
 */
export function labelQuality(
  views: readonly ViewModel[],
  image: WarpedImage,
  { scheme: id, points, hidden }: Landmarks,
): ShapeQuality | undefined {
  const scheme = schemeById(id);
  const view = viewForYaw(views, poseOfShape(points, scheme)?.yaw ?? 0);
  const mapping = pointMapping(scheme, view.scheme);
  const shared = mapping && selectPoints(points, mapping);
  if (!shared || presentPoints(shared).length === 0) return undefined;
  const fit = shared.some(Number.isNaN)
    ? view.fitAtLabel(image, { scheme: view.scheme.id, points: shared }).shape
    : shared;
  const quality = view.assess(
    image,
    shared.map((value, i) => (Number.isNaN(value) ? fit[i]! : value)),
  );
  return {
    ...quality,
    pointConfidence: Float32Array.from(pointMapping(view.scheme, scheme)!, (point, i) =>
      hasPoint(points, i) && !hidden?.includes(i) ? (quality.pointConfidence[point] ?? NaN) : NaN,
    ),
  };
}
