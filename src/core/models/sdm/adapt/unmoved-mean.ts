import { transformShape } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { distance, pointAt, presentPoints, type Shape } from '../../../shapes/shape.ts';

/** In face units. It allows for rounding only, since a real face may be very like the mean. */
const UNMOVED = 1e-6;
const UNMOVED_SHARE = 1 / 3;
const FEWEST_UNMOVED = 5;

/** Whether many of a label's points are still those of the mean shape, however that was moved, scaled or turned. */
export function hasUnmovedMean(label: Shape, mean: Shape): boolean {
  const placed = presentPoints(label);
  const enough = Math.max(FEWEST_UNMOVED, UNMOVED_SHARE * placed.length);
  return placed.some((point, i) => {
    // Any two unmoved points give the pose of them all.
    const pair = [point, placed[(i + Math.floor(placed.length / 4)) % placed.length]];
    const ends = label.map((value, coordinate) => (pair.includes(coordinate >> 1) ? value : NaN));
    const aligned = transformShape(fitSimilarity(ends, mean), label);
    return (
      placed.filter((one) => distance(pointAt(aligned, one), pointAt(mean, one)) < UNMOVED).length >= enough
    );
  });
}
