import type { Detector } from '../../../detection/detector.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Cascade } from './cascade.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { boundingBox, type Box } from '../../../shapes/shape.ts';
import { locateAndFit } from './initialisation.ts';
import { FaceFinder, type WantedFaces } from './face-finder.ts';
import type { FaceFitter, FittedFace } from '../../interface/fitter.ts';

export class SdmFitter implements FaceFitter {
  readonly cascade: Cascade;
  private readonly finder: FaceFinder;
  private readonly repeats: number;

  constructor(detector: Detector, cascade: Cascade, repeats = cascade.model.card.repeats) {
    this.cascade = cascade;
    this.finder = new FaceFinder(detector, cascade, repeats);
    this.repeats = repeats;
  }

  find(picture: WarpedImage, wanted: WantedFaces): FittedFace[] {
    return this.finder.find(picture, wanted);
  }

  inBoxes(picture: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FittedFace[] {
    return this.finder.inBoxes(picture, boxes, wanted);
  }

  follow(picture: WarpedImage, { shape }: FittedFace): FittedFace {
    const { cascade, repeats } = this;
    const start = fitSimilarity(cascade.model.meanShape, shape);
    return { ...locateAndFit(cascade, picture, start, repeats), box: boundingBox(shape) };
  }
}
