import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { boundingBox, type Box } from '../shapes/shape.ts';
import { settle } from './aligner.ts';
import { FaceFinder, type Wanted } from './face-finder.ts';
import type { FaceFitter, FittedFace } from './fitter.ts';

export class SdmFitter implements FaceFitter {
  readonly cascade: Cascade;
  private readonly finder: FaceFinder;
  private readonly repeats: number;

  constructor(detector: Detector, cascade: Cascade, repeats = cascade.model.card.repeats) {
    this.cascade = cascade;
    this.finder = new FaceFinder(detector, cascade, repeats);
    this.repeats = repeats;
  }

  find(view: View, wanted: Wanted): FittedFace[] {
    return this.finder.find(view, wanted);
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return this.finder.inBoxes(view, boxes, wanted);
  }

  follow(view: View, { shape }: FittedFace): FittedFace {
    const { cascade, repeats } = this;
    const start = fitSimilarity(cascade.model.meanShape, shape);
    return { ...settle(cascade, view, start, repeats), box: boundingBox(shape) };
  }
}
