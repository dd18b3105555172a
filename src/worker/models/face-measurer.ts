import { DEFAULT_MODEL } from '../../contracts/models.ts';
import type { WarpedImage } from '../../core/features/face-features.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import type { FaceEstimator } from '../../core/measures/interface/face-measure.ts';
import { faceAt } from '../../core/measures/interface/measured-face.ts';
import type { FaceFitter, FittedFace } from '../../core/models/interface/fitter.ts';
import { createFitter } from '../../core/models/registry.ts';
import { faceConverter } from '../../core/records/convert-face.ts';
import type { Face, Landmarks, Values } from '../../core/records/frame.ts';
import { transformShape } from '../../core/shapes/affine.ts';
import { face68 } from '../../core/shapes/face-schemes.ts';
import { fitSimilarity } from '../../core/shapes/procrustes.ts';
import { boundingBox } from '../../core/shapes/shape.ts';
import { onMeanFace } from '../../core/shapes/templates.ts';
import { CONFIDENT } from '../../core/tracking/video/track.ts';
import { loadDetector } from './detector.ts';
import { openMeasures } from './estimators.ts';
import { openModel } from './model-store.ts';

const MEAN_FACE = onMeanFace(face68);

/** Takes the measures of faces whose landmarks are known, in any scheme. */
export class FaceMeasurer {
  private readonly kernels: Kernels;
  private readonly estimators: FaceEstimator[];
  private readonly convert = faceConverter(() => face68.id);
  private defaultFitter: FaceFitter | undefined;

  constructor(kernels: Kernels, names: readonly string[]) {
    this.kernels = kernels;
    this.estimators = openMeasures(names).measures.map(({ load }) => load(kernels));
  }

  /** A failed fit has no values. A label has no confidence, and is trusted. */
  measure(image: WarpedImage, face: Face<'image'> & Pick<FittedFace, 'whole'>): Values | undefined {
    const landmarks =
      face.landmarks &&
      (face.confidence ?? 1) >= CONFIDENT &&
      this.inFace68(image, face.landmarks, face.whole);
    if (!landmarks) return undefined;
    const values: Values = {};
    for (const estimate of this.estimators)
      Object.assign(values, estimate({ pyramid: image.pyramid, landmarks, values }));
    return values;
  }

  /** The default model supplies the points that the face's own scheme lacks. */
  private inFace68(image: WarpedImage, own: Landmarks<'image'>, whole = own): Landmarks<'image'> | undefined {
    const shared = this.convert({ landmarks: own }).face.landmarks!;
    if (!shared.points.some(Number.isNaN)) return shared;
    const fit = this.defaultFit(image, whole);
    if (!fit || fit.confidence < CONFIDENT) return undefined;
    // In the scheme of the measures, a point is missing because it cannot be seen.
    const unseen = own.scheme === face68.id;
    const isMissing = (point: number): boolean => Number.isNaN(shared.points[2 * point]);
    const hidden = Array.from({ length: face68.pointCount }, (_, point) => point).filter((point) =>
      isMissing(point) ? unseen || fit.hidden?.includes(point) : shared.hidden?.includes(point),
    );
    return {
      ...shared,
      hidden,
      points: shared.points.map((value, i) => (Number.isNaN(value) ? fit.shape[i]! : value)),
    };
  }

  /** A scheme may cover only a part of the face, such as the eyes. If it does not say which, the face is detected. */
  private defaultFit(image: WarpedImage, landmarks: Landmarks<'image'>): FittedFace | undefined {
    const { kernels } = this;
    const fitter = (this.defaultFitter ??= createFitter(
      kernels,
      loadDetector(kernels),
      openModel(DEFAULT_MODEL),
    ));
    const shared = this.convert({ landmarks }).face.landmarks!.points;
    const whole = transformShape(fitSimilarity(MEAN_FACE, shared), MEAN_FACE);
    return whole.some(Number.isNaN)
      ? faceAt(fitter.find(image, 'all'), boundingBox(landmarks.points))
      : fitter.inBoxes(image, [boundingBox(whole)], 'largest')[0];
  }
}
