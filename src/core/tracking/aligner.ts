import type { View } from '../features/face-features.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import type { Model } from '../sdm/model.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../shapes/affine.ts';

/** A start that moves farther than this, in face units, may not have arrived yet. */
const LONG_WAY = 0.35;
/** A fit below this may owe its faults to a box unlike those that the model was trained on. */
const WELL_BOXED = 0.9;
/** A fit below this is worth the cost of other starts. */
const DOUBTFUL = 0.7;
const MAX_MOVES = 4;

/** Boxes differ between detectors mostly in size and height. */
const OTHER_STARTS = [
  similarity(0.72, 0),
  similarity(1.35, 0),
  similarity(1, 0, { x: 0, y: 0.3 }),
  similarity(1, 0, { x: 0, y: -0.3 }),
  similarity(1, 0.5),
  similarity(1, -0.5),
];

/** As in the thesis: the first canonical image is the box itself, and there is one start. */
export function startsFromBox({ stages }: Model): boolean {
  return stages[0]!.plan.align === 'none';
}

/** In face units. */
function travel(from: Affine, to: Affine): number {
  const move = compose(invert(from), to);
  return Math.hypot(move.x, move.y, Math.log(scaleOf(move)), angleOf(move));
}

function located(cascade: Cascade, view: View, pose: Affine): Affine {
  for (let move = 0; move < MAX_MOVES; move++) {
    const from = pose;
    pose = cascade.locate(view, from);
    if (!(travel(from, pose) > LONG_WAY)) break;
  }
  return pose;
}

/** Moves the start onto the face first, so that the fit hardly depends on the box. */
export function settle(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  return cascade.fit(view, startsFromBox(cascade.model) ? start : located(cascade, view, start), repeats);
}

/** For a start that is known to be near a face: the result should not depend on how near. */
export function align(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  let best = settle(cascade, view, start, repeats);
  for (const other of startsFromBox(cascade.model) ? [] : OTHER_STARTS) {
    if (best.confidence >= DOUBTFUL) break;
    const fit = settle(cascade, view, compose(start, other), repeats);
    if (fit.confidence > best.confidence) best = fit;
  }
  return cascade.review(view, best, repeats);
}

/** For another tool's box. A model that starts from the box tries it as given, and drawn again if the fit is poor. */
export function alignInSuppliedBox(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  const given = align(cascade, view, start, repeats);
  if (!startsFromBox(cascade.model) || given.confidence >= WELL_BOXED) return given;
  const pose = located(cascade, view, start);
  const redrawn = cascade.fit(view, similarity(scaleOf(pose), 0, pose), repeats);
  return redrawn.confidence > given.confidence ? redrawn : given;
}
