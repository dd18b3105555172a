import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { boundingBox, type Box } from '../shapes/shape.ts';
import type { Wanted } from '../tracking/face-finder.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { stancesOf } from './stances.ts';
import { ViewChooser, type ViewFit } from './view-chooser.ts';
import { ViewFinder } from './view-finder.ts';
import type { ViewsModel } from './views-model.ts';

export class ViewsFitter implements FaceFitter {
  private readonly chooser: ViewChooser;
  private readonly finder: ViewFinder;

  constructor(kernels: Kernels, detector: Detector, model: ViewsModel, repeats?: number) {
    this.chooser = new ViewChooser(stancesOf(kernels, model), repeats);
    this.finder = new ViewFinder(detector, this.chooser);
  }

  find(view: View, wanted: Wanted): FittedFace[] {
    return this.finder.find(view, wanted).map((face) => this.faceOf(face, face.box));
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return this.finder.inBoxes(view, boxes, wanted).map((face) => this.faceOf(face, face.box));
  }

  follow(view: View, { shape, viewIndex = 0 }: FittedFace): FittedFace {
    const { chooser } = this;
    return this.faceOf(chooser.near(view, chooser.stances[viewIndex]!, shape), boundingBox(shape));
  }

  private faceOf({ shape, confidence, pointConfidence, stance, yaw }: ViewFit, box: Box): FittedFace {
    const viewIndex = this.chooser.stances.indexOf(stance);
    return { shape, box, confidence, pointConfidence, hidden: stance.hiddenAt(yaw), viewIndex };
  }
}
