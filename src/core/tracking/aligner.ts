import type { View } from '../features/face-features.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import { angleOf, compose, invert, scaleOf, similarity, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';

/** A fit that ends farther than this from its start, in face units, began too far away to be at its best. */
const LONG_WAY = 0.3;
/** A fit below this is worth the cost of other starts. */
const DOUBTFUL = 0.7;
const MAX_REFITS = 2;

/** Boxes differ between detectors mostly in size and height. */
const OTHER_STARTS = [
  similarity(0.72, 0),
  similarity(1.35, 0),
  similarity(1, 0, { x: 0, y: 0.3 }),
  similarity(1, 0, { x: 0, y: -0.3 }),
  similarity(1, 0.5),
  similarity(1, -0.5),
];

/** Fits, and fits again from where that ended for as long as it travels far. */
export function settle(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  let fit = cascade.fit(view, start, repeats);
  for (let refit = 0; cascade.model.restarts && refit < MAX_REFITS; refit++) {
    const end = fitSimilarity(cascade.model.meanShape, fit.shape);
    const moved = compose(invert(fit.start), end);
    if (!(Math.hypot(moved.x, moved.y, Math.log(scaleOf(moved)), angleOf(moved)) > LONG_WAY)) break;
    fit = cascade.fit(view, end, repeats);
  }
  return fit;
}

/** For a start that is known to be near a face: the result should not depend on how near. */
export function align(cascade: Cascade, view: View, start: Affine, repeats: number): JudgedFit {
  let best = settle(cascade, view, start, repeats);
  for (const other of cascade.model.restarts ? OTHER_STARTS : []) {
    if (best.confidence >= DOUBTFUL) break;
    const fit = settle(cascade, view, compose(start, other), repeats);
    if (fit.confidence > best.confidence) best = fit;
  }
  return best;
}
