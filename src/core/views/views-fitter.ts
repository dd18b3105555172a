import type { Detector } from '../detection/detector.ts';
import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { poseOfShape } from '../pose/shape-angles.ts';
import type { Scheme } from '../shapes/scheme.ts';
import { schemeById } from '../shapes/schemes.ts';
import { boundingBox, type Box } from '../shapes/shape.ts';
import type { Wanted } from '../tracking/face-finder.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import { nearestStance, stancesOf } from './stances.ts';
import { ViewChooser, type ViewFit } from './view-chooser.ts';
import { ViewFinder } from './view-finder.ts';
import type { ViewsModel } from './views-model.ts';

export class ViewsFitter implements FaceFitter {
  private readonly scheme: Scheme;
  private readonly chooser: ViewChooser;
  private readonly finder: ViewFinder;

  constructor(kernels: Kernels, detector: Detector, model: ViewsModel, repeats?: number) {
    this.scheme = schemeById(model.card.scheme);
    this.chooser = new ViewChooser(stancesOf(kernels, model), repeats);
    this.finder = new ViewFinder(detector, this.chooser);
  }

  find(view: View, wanted: Wanted): FittedFace[] {
    return this.finder.find(view, wanted).map((face) => this.faceOf(face, face.box));
  }

  inBoxes(view: View, boxes: readonly Box[], wanted: Wanted): FittedFace[] {
    return this.finder.inBoxes(view, boxes, wanted).map((face) => this.faceOf(face, face.box));
  }

  follow(view: View, { shape, viewIndex }: FittedFace): FittedFace {
    const { stances } = this.chooser;
    const stance =
      stances[viewIndex ?? -1] ?? nearestStance(stances, poseOfShape(shape, this.scheme)?.yaw ?? 0);
    return this.faceOf(this.chooser.near(view, stance, shape), boundingBox(shape));
  }

  private faceOf({ shape, confidence, pointConfidence, stance, yaw }: ViewFit, box: Box): FittedFace {
    const viewIndex = this.chooser.stances.indexOf(stance);
    return { shape, box, confidence, pointConfidence, hidden: stance.hiddenAt(yaw), viewIndex };
  }
}
