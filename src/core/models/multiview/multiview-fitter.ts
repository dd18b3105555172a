import type { Detector } from '../../detection/detector.ts';
import type { WarpedImage } from '../../features/face-features.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { poseOfShape } from '../../head-geometry/pose-from-landmarks.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { boundingBox, type Box } from '../../shapes/shape.ts';
import type { WantedFaces } from '../sdm/fit/face-finder.ts';
import type { FaceFitter, FittedFace } from '../interface/fitter.ts';
import { viewForYaw, loadViews } from './view-model.ts';
import { ViewSelector, type ViewFit } from './view-selector.ts';
import { ViewFinder } from './view-finder.ts';
import type { MultiviewModel } from './model.ts';

export class MultiviewFitter implements FaceFitter {
  private readonly scheme: Scheme;
  private readonly chooser: ViewSelector;
  private readonly finder: ViewFinder;

  constructor(kernels: Kernels, detector: Detector, model: MultiviewModel, repeats?: number) {
    this.scheme = schemeById(model.card.scheme);
    this.chooser = new ViewSelector(loadViews(kernels, model), repeats);
    this.finder = new ViewFinder(detector, this.chooser);
  }

  find(view: WarpedImage, wanted: WantedFaces): FittedFace[] {
    return this.finder.find(view, wanted).map((face) => this.faceOf(face, face.box));
  }

  inBoxes(view: WarpedImage, boxes: readonly Box[], wanted: WantedFaces): FittedFace[] {
    return this.finder.inBoxes(view, boxes, wanted).map((face) => this.faceOf(face, face.box));
  }

  follow(view: WarpedImage, { shape, viewIndex }: FittedFace): FittedFace {
    const { stances } = this.chooser;
    const stance = stances[viewIndex ?? -1] ?? viewForYaw(stances, poseOfShape(shape, this.scheme)?.yaw ?? 0);
    return this.faceOf(this.chooser.near(view, stance, shape), boundingBox(shape));
  }

  private faceOf({ shape, confidence, pointConfidence, stance, yaw }: ViewFit, box: Box): FittedFace {
    const viewIndex = this.chooser.stances.indexOf(stance);
    return { shape, box, confidence, pointConfidence, hidden: stance.hiddenAt(yaw), viewIndex };
  }
}
