import { plainView } from '../features/face-features.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { PosedFace, PoseEstimator } from '../pose/estimator.ts';
import type { FaceFitter, FittedFace } from '../tracking/fitter.ts';
import type { AamModel } from './model.ts';
import { classOfShape } from './pose-classes.ts';

/** Below the first confidence the detectors run. If they find nothing, a face is kept down to the second. */
const DOUBTFUL = 0.5;
const LOST = 0.2;

/** The pose paper's pipeline: detect or follow, fit the views, then classify the shape and solve for its angles. */
export class AamEstimator implements PoseEstimator {
  private readonly fitter: FaceFitter;
  private readonly model: AamModel;
  private previous: FittedFace | undefined;

  constructor(fitter: FaceFitter, model: AamModel) {
    this.fitter = fitter;
    this.model = model;
  }

  estimate(pyramid: Pyramid, follows: boolean): PosedFace | undefined {
    const { fitter, model, previous } = this;
    const view = plainView(pyramid);
    const followed = follows && previous ? fitter.follow(view, previous) : undefined;
    const confidence = followed?.confidence ?? 0;
    const found = confidence >= DOUBTFUL ? followed : fitter.find(view, 'largest')[0];
    const face = found ?? (confidence >= LOST ? followed : undefined);
    this.previous = face;
    if (!face?.pose) return undefined;
    const { shape, hidden, pose, box } = face;
    const landmarks = { scheme: model.card.scheme, points: shape, hidden };
    return { pose, poseClass: classOfShape(model, shape), box, landmarks };
  }
}
