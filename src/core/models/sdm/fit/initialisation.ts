import type { WarpedImage } from '../../../features/face-features.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../../../shapes/affine.ts';
import type { Box } from '../../../shapes/shape.ts';
import type { SdmModel } from './model.ts';
import type { ScoredFit, SdmPredictor } from './predictor.ts';

export interface FoundFace extends ScoredFit {
  box: Box;
}

/** A start this near the located pose gives as good a fit as that pose does. */
const NEAR_DISTANCE = 0.15;

/** As in the thesis: the first canonical image is the box itself, and there is one start. */
export function startsFromBox({ stages }: SdmModel): boolean {
  return stages[0]!.plan.align === 'none';
}

/** In face units. */
function poseDistance(from: Affine, to: Affine): number {
  const move = compose(invert(from), to);
  return Math.hypot(move.x, move.y, Math.log(scaleOf(move)), angleOf(move));
}

function locate(predictor: SdmPredictor, image: WarpedImage, pose: Affine): Affine {
  const { maxMoves, convergedDistance } = predictor.model.settings.start;
  for (let move = 0; move < maxMoves; move++) {
    const from = pose;
    pose = predictor.locate(image, from);
    if (!(poseDistance(from, pose) > convergedDistance)) break;
  }
  return pose;
}

/** Moves the start onto the face first, so that the fit hardly depends on the box. */
export function locateAndFit(
  predictor: SdmPredictor,
  image: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  const frame = startsFromBox(predictor.model) ? start : locate(predictor, image, start);
  return predictor.fit(image, frame, repeats);
}

/** For the pose that the face had in a video's last frame, which is seldom farther off than the locator would be. */
export function fitFromLastPose(
  predictor: SdmPredictor,
  image: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  const isNear = (pose: Affine): boolean => poseDistance(start, pose) < NEAR_DISTANCE;
  return predictor.fitIfNear(image, start, repeats, isNear) ?? locateAndFit(predictor, image, start, repeats);
}

/** For a start that is known to be near a face: the result should not depend on how near. */
export function fitWithRestarts(
  predictor: SdmPredictor,
  image: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  const { restarts, restartBelow } = predictor.model.settings.start;
  let best = locateAndFit(predictor, image, start, repeats);
  for (const other of startsFromBox(predictor.model) ? [] : restarts) {
    if (best.confidence >= restartBelow) break;
    const fit = locateAndFit(predictor, image, compose(start, other), repeats);
    if (fit.confidence > best.confidence) best = fit;
  }
  return predictor.refitIfUnsure(image, best, repeats);
}

/** For another tool's box. A model that starts from the box tries it as given, and drawn again if the fit is poor. */
export function fitInSuppliedBox(
  predictor: SdmPredictor,
  image: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  const { redrawBelow } = predictor.model.settings.start;
  const given = fitWithRestarts(predictor, image, start, repeats);
  if (!startsFromBox(predictor.model) || given.confidence >= redrawBelow) return given;
  const pose = locate(predictor, image, start);
  const redrawn = predictor.fit(image, similarity(scaleOf(pose), 0, pose), repeats);
  return redrawn.confidence > given.confidence ? redrawn : given;
}
