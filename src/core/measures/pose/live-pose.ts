import { onSameFace } from '../../detection/face-selection.ts';
import { headFrameAround } from '../../detection/head.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { TrackedFace } from '../../tracking/tracker.ts';
import { CONFIDENT } from '../../tracking/video/track.ts';
import type { AppearanceEstimator } from './appearance-estimator.ts';
import type { PosedFace } from './estimator.ts';

/** The pose of the tracked person's head. It goes on where the landmarks fail, as in profile, and never detects. */
export class LivePose {
  private readonly estimator: AppearanceEstimator;
  private lastFrame: Affine | undefined;

  constructor(estimator: AppearanceEstimator) {
    this.estimator = estimator;
  }

  next(
    pyramid: Pyramid,
    fit: Pick<TrackedFace, 'landmarks' | 'whole' | 'confidence'> | undefined,
  ): PosedFace | undefined {
    let frame = this.lastFrame;
    if (fit) {
      const onFace = headFrameAround((fit.whole ?? fit.landmarks).points);
      if (!frame || !onSameFace(frame, onFace)) frame = onFace;
    }
    let face = frame && this.estimator.poseNear(pyramid, frame);
    this.lastFrame = face?.head.frame;
    if (face && fit && fit.confidence >= CONFIDENT)
      face = this.estimator.refine(pyramid, face, fit.landmarks);
    return face && { pose: face.pose, poseClass: face.poseClass, box: face.box };
  }
}
