import type { Detector } from '../../../detection/detector.ts';
import type { WantedFaces } from '../../../detection/face-selection.ts';
import { MEAN_FACE_IN_HEAD } from '../../../detection/head-frame.ts';
import { frontalFrame } from '../../../detection/recogniser.ts';
import type { SearchFocus } from '../../../detection/search-focus.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Landmarks } from '../../../records/frame.ts';
import { invert, similarity, transformShape } from '../../../shapes/affine.ts';
import { face68 } from '../../../shapes/face-schemes.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { boundingBox, type Box, type Shape } from '../../../shapes/shape.ts';
import type { FittedFace, ViewFit, ViewFitter } from '../../interface/fitter.ts';
import { FaceFinder } from './face-finder.ts';
import type { SdmView } from './sdm-view.ts';

/** Fits every face with a single SDM. */
export class SdmFitter implements ViewFitter<SdmView> {
  readonly views: readonly SdmView[];
  private readonly view: SdmView;
  private readonly finder: FaceFinder;
  private readonly repeats: number;
  /** A whole face in the model's face units, if its scheme does not say which of its points are eyes, nose or mouth. */
  private readonly meanFace: Shape | undefined;

  constructor(detector: Detector, view: SdmView, repeats = view.predictor.model.card.repeats) {
    this.views = [view];
    this.view = view;
    this.finder = new FaceFinder(detector, view.predictor, repeats);
    this.repeats = repeats;
    const { meanShape, placements } = view.predictor.model;
    const fromHead = invert(similarity(placements.detected.scale, 0, placements.detected));
    if (!frontalFrame(meanShape, view.scheme)) this.meanFace = transformShape(fromHead, MEAN_FACE_IN_HEAD);
  }

  find(image: WarpedImage, wanted: WantedFaces, focus?: SearchFocus): (FittedFace & ViewFit)[] {
    return this.finder.find(image, wanted, focus).map((face) => this.completed(face));
  }

  inBoxes(image: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): (FittedFace & ViewFit)[] {
    return this.finder.inBoxes(image, boxes, wanted).map((face) => this.completed(face));
  }

  follow(image: WarpedImage, { shape }: FittedFace): FittedFace & ViewFit {
    return this.completed({ ...this.view.fitNear(image, shape, this.repeats), box: boundingBox(shape) });
  }

  atLabel(image: WarpedImage, label: Landmarks): ViewFit {
    return this.view.fitAtLabel(image, label);
  }

  private completed(face: FittedFace & Omit<ViewFit, 'viewIndex'>): FittedFace & ViewFit {
    const { meanFace, view } = this;
    const points = meanFace && transformShape(fitSimilarity(view.meanShape, face.shape), meanFace);
    return { ...face, viewIndex: 0, whole: points && { scheme: face68.id, points } };
  }
}
