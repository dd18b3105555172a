import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Landmarks } from '../records/frame.ts';
import type { Cascade, JudgedFit } from '../sdm/cascade.ts';
import type { Verdict } from '../sdm/judge.ts';
import { frameInBox } from '../sdm/placement.ts';
import { invert, scaleOf, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { converterTo, pointMapping, schemeById } from '../shapes/schemes.ts';
import {
  boundingBox,
  boxCentre,
  boxSize,
  distance,
  hasPoint,
  presentPoints,
  selectPoints,
  type Shape,
} from '../shapes/shape.ts';
import { align } from '../tracking/aligner.ts';
import { FaceFinder } from '../tracking/face-finder.ts';

/** Below this confidence, a fit is not taken for a face. */
export const FACE_CONFIDENCE = 0.5;
/** Fewer shared points than this do not give a pose. */
const POSE_POINTS = 4;

/** A label beside the model's own fit of that face, both in the fit's face units. */
export interface Sighting {
  label: Shape;
  fit: Shape;
  confidence: number;
  /** The NME that the model expects of its fit. */
  error: number;
}

/** Fits the face that a label points to, taking no more from the label than where to start. */
export class SecondOpinion {
  private readonly cascade: Cascade;
  private readonly finder: FaceFinder;
  private readonly toModel: ReturnType<typeof converterTo>;

  constructor(detector: Detector, cascade: Cascade) {
    const { card } = cascade.model;
    this.cascade = cascade;
    this.finder = new FaceFinder(detector, cascade, card.repeats);
    this.toModel = converterTo(schemeById(card.scheme));
  }

  /** One for each label. Where the model sees no face under one, it takes the nearest unlabelled face. */
  sight(view: View, labels: readonly Landmarks[]): Sighting[] {
    const { cascade } = this;
    const { meanShape, card } = cascade.model;
    const poseOf = ({ shape }: JudgedFit): Affine => fitSimilarity(meanShape, shape);
    const isFace = ({ confidence }: JudgedFit): boolean => confidence >= FACE_CONFIDENCE;
    const fits = labels.map((label) => align(cascade, view, this.startOf(label), card.repeats));
    const taken = fits.filter(isFace).map(poseOf);
    const isFree = (face: JudgedFit): boolean =>
      taken.every((pose) => distance(pose, poseOf(face)) > scaleOf(pose));
    const others = fits.every(isFace) ? [] : this.finder.find(view, 'all').filter(isFace).filter(isFree);
    return labels.map(({ points }, i) => {
      const away = (face: JudgedFit): number => distance(poseOf(face), boxCentre(boundingBox(points)));
      const fit = isFace(fits[i]!) ? fits[i]! : (others.toSorted((a, b) => away(a) - away(b))[0] ?? fits[i]!);
      const toFace = invert(poseOf(fit));
      const { confidence, error } = fit;
      return {
        label: transformShape(toFace, points),
        fit: transformShape(toFace, fit.shape),
        confidence,
        error,
      };
    });
  }

  /** How well the points fit as they stand. The model's own fit makes up for those that the face lacks. */
  judge(view: View, landmarks: Landmarks): Omit<Verdict, 'pointErrors'> | undefined {
    const { cascade } = this;
    const { card } = cascade.model;
    const shared = this.toModel(landmarks.points, landmarks.scheme);
    if (!shared || presentPoints(shared).length === 0) return undefined;
    const own = shared.some(Number.isNaN)
      ? align(cascade, view, this.startOf(landmarks), card.repeats).shape
      : shared;
    const { confidence, error, pointConfidence } = cascade.judge(
      view,
      shared.map((value, i) => (Number.isNaN(value) ? own[i]! : value)),
    );
    const mapping = pointMapping(schemeById(card.scheme), schemeById(landmarks.scheme))!;
    return {
      confidence,
      error,
      pointConfidence: Float32Array.from(mapping, (point, i) =>
        hasPoint(landmarks.points, i) ? (pointConfidence[point] ?? NaN) : NaN,
      ),
    };
  }

  private startOf({ scheme, points }: Landmarks): Affine {
    const { meanShape, placements } = this.cascade.model;
    const { mirror } = schemeById(scheme);
    // With its sides swapped a label gives a pose that is far too small, and perhaps upside down.
    const [pose] = [points, ...(mirror ? [selectPoints(points, mirror)] : [])]
      .flatMap((shape) => this.toModel(shape, scheme) ?? [])
      .filter((shared) => presentPoints(shared).length >= POSE_POINTS)
      .map((shared) => fitSimilarity(meanShape, shared))
      .filter((one) => scaleOf(one) > 0)
      .sort((a, b) => scaleOf(b) - scaleOf(a));
    if (pose) return pose;
    const box = boundingBox(points);
    const side = Math.max(box.width, boxSize(box), 1);
    const { x, y } = boxCentre(box);
    return frameInBox(placements.supplied, { x: x - side / 2, y: y - side / 2, width: side, height: side });
  }
}
