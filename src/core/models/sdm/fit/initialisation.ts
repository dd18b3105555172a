import type { WarpedImage } from '../../../features/face-features.ts';
import type { Cascade, ScoredFit } from './cascade.ts';
import type { SdmModel } from './model.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../../../shapes/affine.ts';

/** A start that moves farther than this, in face units, may not have arrived yet. */
const CONVERGED_DISTANCE = 0.35;
/** A fit below this may owe its faults to a box unlike those that the model was trained on. */
const REDRAW_BOX_BELOW = 0.9;
/** A fit below this is worth the cost of other starts. */
const RESTART_BELOW = 0.7;
const MAX_MOVES = 4;

/** Boxes differ between detectors mostly in size and height. */
const RESTARTS = [
  similarity(0.72, 0),
  similarity(1.35, 0),
  similarity(1, 0, { x: 0, y: 0.3 }),
  similarity(1, 0, { x: 0, y: -0.3 }),
  similarity(1, 0.5),
  similarity(1, -0.5),
];

/** As in the thesis: the first canonical image is the box itself, and there is one start. */
export function startsFromBox({ stages }: SdmModel): boolean {
  return stages[0]!.plan.align === 'none';
}

/** In face units. */
function poseDistance(from: Affine, to: Affine): number {
  const move = compose(invert(from), to);
  return Math.hypot(move.x, move.y, Math.log(scaleOf(move)), angleOf(move));
}

function locate(cascade: Cascade, picture: WarpedImage, pose: Affine): Affine {
  for (let move = 0; move < MAX_MOVES; move++) {
    const from = pose;
    pose = cascade.locate(picture, from);
    if (!(poseDistance(from, pose) > CONVERGED_DISTANCE)) break;
  }
  return pose;
}

/** Moves the start onto the face first, so that the fit hardly depends on the box. */
export function locateAndFit(
  cascade: Cascade,
  picture: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  return cascade.fit(
    picture,
    startsFromBox(cascade.model) ? start : locate(cascade, picture, start),
    repeats,
  );
}

/** For a start that is known to be near a face: the result should not depend on how near. */
export function fitWithRestarts(
  cascade: Cascade,
  picture: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  let best = locateAndFit(cascade, picture, start, repeats);
  for (const other of startsFromBox(cascade.model) ? [] : RESTARTS) {
    if (best.confidence >= RESTART_BELOW) break;
    const fit = locateAndFit(cascade, picture, compose(start, other), repeats);
    if (fit.confidence > best.confidence) best = fit;
  }
  return cascade.refitIfUnsure(picture, best, repeats);
}

/** For another tool's box. A model that starts from the box tries it as given, and drawn again if the fit is poor. */
export function fitInSuppliedBox(
  cascade: Cascade,
  picture: WarpedImage,
  start: Affine,
  repeats: number,
): ScoredFit {
  const given = fitWithRestarts(cascade, picture, start, repeats);
  if (!startsFromBox(cascade.model) || given.confidence >= REDRAW_BOX_BELOW) return given;
  const pose = locate(cascade, picture, start);
  const redrawn = cascade.fit(picture, similarity(scaleOf(pose), 0, pose), repeats);
  return redrawn.confidence > given.confidence ? redrawn : given;
}
