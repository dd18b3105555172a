import type { WarpedImage } from '../features/face-features.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { Landmarks } from '../records/frame.ts';
import type { FitQuality } from '../models/sdm/fit/confidence-estimator.ts';
import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { hasPoint, presentPoints, selectPoints } from '../shapes/shape.ts';
import { viewForYaw, type ViewModel } from '../models/multiview/view-model.ts';
import { fitAtLabel } from './label-start.ts';

/**
 * How well a face's points fit as they stand, in the view that serves their pose. The model's own fit makes up
 * for points that the face lacks. Hidden points and those that the model lacks get NaN; with none
 * in common there is no verdict.
 */
export function labelQuality(
  stances: readonly ViewModel[],
  picture: WarpedImage,
  { scheme: id, points, hidden }: Landmarks,
): Omit<FitQuality, 'pointErrors'> | undefined {
  const scheme = schemeById(id);
  const { cascade, mirroring: facing } = viewForYaw(stances, poseOfShape(points, scheme)?.yaw ?? 0);
  const known = schemeById(cascade.model.card.scheme);
  const mapping = pointMapping(scheme, known);
  const shared = mapping && facing.shape(selectPoints(points, mapping));
  if (!shared || presentPoints(shared).length === 0) return undefined;
  const view = facing.picture(picture);
  const own = shared.some(Number.isNaN)
    ? fitAtLabel(cascade, view, { scheme: known.id, points: shared }).shape
    : shared;
  const whole = shared.map((value, i) => (Number.isNaN(value) ? own[i]! : value));
  const { confidence, error, pointConfidence } = cascade.assess(view, whole);
  const values = facing.values(pointConfidence);
  return {
    confidence,
    error,
    pointConfidence: Float32Array.from(pointMapping(known, scheme)!, (point, i) =>
      hasPoint(points, i) && !hidden?.includes(i) ? (values[point] ?? NaN) : NaN,
    ),
  };
}
