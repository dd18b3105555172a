import type { WarpedImage } from '../features/face-features.ts';
import { poseOfShape } from '../head-geometry/pose-from-landmarks.ts';
import type { Landmarks } from '../records/frame.ts';
import type { Cascade, ScoredFit } from '../models/sdm/fit/cascade.ts';
import { invert, scaleOf, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxCentre, distance, type Shape } from '../shapes/shape.ts';
import type { FaceFinder } from '../models/sdm/fit/face-finder.ts';
import { isUntrained } from '../models/interface/yaw-range.ts';
import { bothWays, fitAtLabel } from './label-start.ts';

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
}

/** Fits the face that a label points to, taking no more from the label than where to start. */
export class ReferenceFitter {
  private readonly cascade: Cascade;
  private readonly finder: FaceFinder;

  constructor(finder: FaceFinder, cascade: Cascade) {
    this.cascade = cascade;
    this.finder = finder;
  }

  /**
   * One for each label, unless its head is turned further than the model knows. Where the model sees no face
   * under a label, it takes the nearest unlabelled face.
   */
  fit(view: WarpedImage, labels: readonly Landmarks[]): (ReferenceFit | undefined)[] {
    const { cascade } = this;
    const { meanShape } = cascade.model;
    const poseOf = ({ shape }: ScoredFit): Affine => fitSimilarity(meanShape, shape);
    const isFace = ({ confidence }: ScoredFit): boolean => confidence >= FACE_CONFIDENCE;
    const fits = labels.map((label) => fitAtLabel(cascade, view, label));
    const taken = fits.filter(isFace).map(poseOf);
    const isFree = (face: ScoredFit): boolean =>
      taken.every((pose) => distance(pose, poseOf(face)) > scaleOf(pose));
    const others = fits.every(isFace) ? [] : this.finder.find(view, 'all').filter(isFace).filter(isFree);
    return labels.map((label, i) => {
      if (this.isTurnedAway(label, fits[i]!)) return undefined;
      const { points } = label;
      const away = (face: ScoredFit): number => distance(poseOf(face), boxCentre(boundingBox(points)));
      const fit = isFace(fits[i]!) ? fits[i]! : (others.toSorted((a, b) => away(a) - away(b))[0] ?? fits[i]!);
      const pose = poseOf(fit);
      const toFace = invert(pose);
      const { confidence, error } = fit;
      return {
        label: transformShape(toFace, points),
        fit: transformShape(toFace, fit.shape),
        pose,
        confidence,
        error,
      };
    });
  }

  /** A wrong label may give any angle, so its word is not taken against a face that is plainly seen from the front. */
  private isTurnedAway({ scheme, points }: Landmarks, fit: ScoredFit): boolean {
    const { card } = this.cascade.model;
    const yawOf = (shape: Shape, id: string): number => poseOfShape(shape, schemeById(id))?.yaw ?? 0;
    if (fit.confidence >= FACE_CONFIDENCE && Math.abs(yawOf(fit.shape, card.scheme)) < FRONTAL_YAW)
      return false;
    return bothWays({ scheme, points }).every((shape) => isUntrained(card, yawOf(shape, scheme)));
  }
}
