import type { View } from '../features/face-features.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../shapes/affine.ts';

/** A start that moves farther than this, in face units, may not have arrived yet. */
const LONG_WAY = 0.15;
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

/** Moves the start onto the face first, so that the fit hardly depends on the box. */
export function settle(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  for (let move = 0; cascade.model.locator.length > 0 && move < MAX_MOVES; move++) {
    const located = cascade.locate(view, start);
    const moved = compose(invert(start), located);
    start = located;
    if (!(Math.hypot(moved.x, moved.y, Math.log(scaleOf(moved)), angleOf(moved)) > LONG_WAY)) break;
  }
  return cascade.fit(view, start, repeats);
}

/** For a start that is known to be near a face: the result should not depend on how near. */
export function align(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  let best = settle(cascade, view, start, repeats);
  for (const other of cascade.model.locator.length > 0 ? OTHER_STARTS : []) {
    if (best.confidence >= DOUBTFUL) break;
    const fit = settle(cascade, view, compose(start, other), repeats);
    if (fit.confidence > best.confidence) best = fit;
  }
  return best;
}
