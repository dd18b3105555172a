import type { WarpedImage } from '../features/face-features.ts';
import type { Landmarks } from '../records/frame.ts';
import type { Cascade, ScoredFit } from '../models/sdm/fit/cascade.ts';
import type { SdmModel } from '../models/sdm/fit/model.ts';
import { frameInBox } from '../shapes/placement.ts';
import { scaleOf, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxCentre, boxSize, presentPoints, selectPoints, type Shape } from '../shapes/shape.ts';
import { fitWithRestarts } from '../models/sdm/fit/initialisation.ts';

/** Fewer shared points than this do not give a pose. */
const POSE_POINTS = 4;

/** As it is, and with left for right. */
export function bothWays({ scheme, points }: Landmarks): Shape[] {
  const { mirror } = schemeById(scheme);
  return mirror ? [points, selectPoints(points, mirror)] : [points];
}

function startOf({ card, meanShape, placements }: SdmModel, label: Landmarks): Affine {
  const mapping = pointMapping(schemeById(label.scheme), schemeById(card.scheme)) ?? [];
  // With its sides swapped a label gives a pose that is far too small, and perhaps upside down.
  const [pose] = bothWays(label)
    .map((shape) => selectPoints(shape, mapping))
    .filter((shared) => presentPoints(shared).length >= POSE_POINTS)
    .map((shared) => fitSimilarity(meanShape, shared))
    .filter((one) => scaleOf(one) > 0)
    .sort((a, b) => scaleOf(b) - scaleOf(a));
  if (pose) return pose;
  const box = boundingBox(label.points);
  const side = Math.max(box.width, boxSize(box), 1);
  const { x, y } = boxCentre(box);
  return frameInBox(placements.supplied, { x: x - side / 2, y: y - side / 2, width: side, height: side });
}

/** The model's own fit, started where a label of any scheme lies. */
export function fitAtLabel(cascade: Cascade, view: WarpedImage, label: Landmarks): ScoredFit {
  return fitWithRestarts(cascade, view, startOf(cascade.model, label), cascade.model.card.repeats);
}
