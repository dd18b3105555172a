import { onSameFace } from '../../detection/face-selection.ts';
import { headFrameAround } from '../../detection/head.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Landmarks } from '../../records/frame.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { AppearanceEstimator } from './appearance-estimator.ts';
import type { PosedFace } from './estimator.ts';

/** The pose of the tracked person's head. It goes on where the landmarks fail, as in profile, and never detects. */
export class LivePose {
  private readonly estimator: AppearanceEstimator;
  private lastFrame: Affine | undefined;

  constructor(estimator: AppearanceEstimator) {
    this.estimator = estimator;
  }

  next(pyramid: Pyramid, landmarks: Landmarks | undefined): PosedFace | undefined {
    let frame = this.lastFrame;
    if (landmarks) {
      const onFace = headFrameAround(landmarks.points);
      if (!frame || !onSameFace(frame, onFace)) frame = onFace;
    }
    const face = frame && this.estimator.poseNear(pyramid, frame);
    this.lastFrame = face?.head.frame;
    return face && { pose: face.pose, poseClass: face.poseClass, box: face.box };
  }
}
