import type { WarpedImage } from '../features/face-features.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import { bothWays, type ViewFit, type ViewFitter } from '../models/interface/fitter.ts';
import { isUntrained } from '../models/interface/yaw-range.ts';
import type { Landmarks } from '../records/frame.ts';
import type { ModelCard } from '../records/model-card.ts';
import { invert, scaleOf, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxCentre, distance, type Shape } from '../shapes/shape.ts';

/** Below this confidence, a fit is not taken for a face. */
export const FACE_CONFIDENCE = 0.5;
/** In degrees. */
const FRONTAL_YAW = 25;

/** A label beside the model's own fit of that face, both in the fit's face units. */
export interface ReferenceFit {
  label: Shape;
  fit: Shape;
  /** From those units to the picture. */
  pose: Affine;
  confidence: number;
  /** The NME that the model expects of its fit. */
  error: number;
  viewIndex: number;
}

/**
 * Fits the face under each label, taking no more from the label than where to start. Where the model sees no face, it
 * takes the nearest unlabelled one. A head that is turned further than the model knows gets no fit.
 */
export function referenceFits(
  fitter: ViewFitter,
  card: ModelCard,
  image: WarpedImage,
  labels: readonly Landmarks[],
): (ReferenceFit | undefined)[] {
  const poseOf = ({ shape, viewIndex }: ViewFit): Affine =>
    fitSimilarity(fitter.views[viewIndex]!.meanShape, shape);
  const isFace = ({ confidence }: ViewFit): boolean => confidence >= FACE_CONFIDENCE;
  const fits = labels.map((label) => fitter.atLabel(image, label));
  const taken = fits.filter(isFace).map(poseOf);
  const isFree = (face: ViewFit): boolean =>
    taken.every((pose) => distance(pose, poseOf(face)) > scaleOf(pose));
  const others = fits.every(isFace) ? [] : fitter.find(image, 'all').filter(isFace).filter(isFree);
  return labels.map((label, i) => {
    const own = fits[i]!;
    if (isTurnedAway(card, label, own)) return undefined;
    const away = (face: ViewFit): number => distance(poseOf(face), boxCentre(boundingBox(label.points)));
    const fit = isFace(own) ? own : (others.toSorted((a, b) => away(a) - away(b))[0] ?? own);
    const { shape, confidence, error, viewIndex } = fit;
    const pose = poseOf(fit);
    const toFace = invert(pose);
    const shapes = { label: transformShape(toFace, label.points), fit: transformShape(toFace, shape) };
    return { ...shapes, pose, confidence, error, viewIndex };
  });
}

/** A wrong label may give any yaw, so its yaw is ignored when the model plainly sees a frontal face. */
function isTurnedAway(card: ModelCard, label: Landmarks, fit: ViewFit): boolean {
  const yawOf = (shape: Shape, id: string): number => poseOfShape(shape, schemeById(id))?.yaw ?? 0;
  if (fit.confidence >= FACE_CONFIDENCE && Math.abs(yawOf(fit.shape, card.scheme)) < FRONTAL_YAW)
    return false;
  return bothWays(label).every((shape) => isUntrained(card, yawOf(shape, label.scheme)));
}
