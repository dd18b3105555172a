import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, boxSize, type Box } from '../shapes/shape.ts';
import { FaceFinder, type Wanted } from '../tracking/face-finder.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { hiddenAt } from './hidden-points.ts';
import { stancesOf } from './stances.ts';
import { ViewChooser, type ViewFit } from './view-chooser.ts';
import type { ViewsModel } from './views-model.ts';

export class ViewsFitter implements FaceFitter {
  private readonly model: ViewsModel;
  private readonly chooser: ViewChooser;
  private readonly finder: FaceFinder;

  constructor(kernels: Kernels, detector: Detector, model: ViewsModel, repeats?: number) {
    this.model = model;
    this.chooser = new ViewChooser(stancesOf(kernels, model.views), repeats);
    this.finder = new FaceFinder(detector, this.chooser.stances[0]!.cascade, 1);
  }

  find(view: View, wanted: Wanted): FittedFace[] {
    return this.inBoxes(
      view,
      this.finder.find(view, wanted).map(({ box }) => box),
      wanted,
    );
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return boxes
      .toSorted((a, b) => boxSize(b) - boxSize(a))
      .slice(0, wanted === 'largest' ? 1 : undefined)
      .map((box) => this.faceOf(this.chooser.inBox(view, box), box));
  }

  follow(view: View, { shape, viewIndex = 0 }: FittedFace): FittedFace {
    const { chooser } = this;
    return this.faceOf(chooser.near(view, chooser.stances[viewIndex]!, shape), boundingBox(shape));
  }

  private faceOf({ shape, confidence, pointConfidence, stance, yaw }: ViewFit, box: Box): FittedFace {
    const { card, hiddenPast } = this.model;
    const hidden = stance.side ? hiddenAt(hiddenPast, schemeById(card.scheme).mirror!, yaw) : undefined;
    return {
      shape,
      box,
      confidence,
      pointConfidence,
      hidden,
      viewIndex: this.chooser.stances.indexOf(stance),
    };
  }
}
