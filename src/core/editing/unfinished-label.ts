import { transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { distance, pointAt, presentPoints, type Shape } from '../shapes/shape.ts';

/** In face units. Points that a person or a model placed lie ten times as far from the mean shape's. */
const UNMOVED = 0.002;
const UNMOVED_SHARE = 1 / 3;
const FEWEST_UNMOVED = 5;
/**
 * The NME that the confidence estimator expects. Finished labels of 300-W and AFLW stay below this, and a mean shape
 * that is a fifth of the eye distance off the face lies above it.
 */
const OFF_THE_FACE = 0.12;

/** Whether many of a label's points are still those of the mean shape, however that was moved, scaled or turned. */
function isMostlyMeanShape(label: Shape, mean: Shape): boolean {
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

/**
 * Why a label that is saved after every edit should not be learnt yet. A covered or unusual face can look as wrong
 * to the model as a misplaced label does, so a person's approval overrules `expectedError`.
 */
export function unfinishedReason(
  label: Shape,
  mean: Shape,
  { expectedError, approved }: { expectedError: number; approved: boolean },
): string | undefined {
  if (isMostlyMeanShape(label, mean))
    return 'Many of its points are still the mean shape’s. Refit the face, or place them.';
  if (!approved && expectedError > OFF_THE_FACE)
    return 'Its points do not seem to lie on a face yet. Finish the label, or approve it if it is right.';
  return undefined;
}
