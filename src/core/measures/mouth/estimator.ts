import { mean } from '../../numbers.ts';
import { pointAt } from '../../shapes/shape.ts';
import { faceUnit, gapBetween } from '../eyes/eye-geometry.ts';
import type { FaceEstimator } from '../interface/face-measure.ts';

/** Each point of the upper lip's inner edge, and the lower lip's point under it. */
const LIPS = [
  [61, 67],
  [62, 66],
  [63, 65],
] as const;

/** The mean gap between the lips in face units. Over the mouth's own width, a smile would seem to close it. */
export const estimateMouth: FaceEstimator = ({ pyramid, landmarks: { points, hidden = [] } }) => {
  const isSeen = (point: number): boolean =>
    !hidden.includes(point) && pyramid.contains(pointAt(points, point));
  const seen = LIPS.filter((pair) => pair.every(isSeen));
  return { mouth_open: mean(seen.map((pair) => gapBetween(points, pair))) / faceUnit(points) };
};
