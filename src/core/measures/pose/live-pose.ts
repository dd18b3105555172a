import { onSameFace } from '../../detection/face-selection.ts';
import { headBox, type Head } from '../../detection/head.ts';
import type { HeadDetector } from '../../detection/head-detector.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import { poseClass, type PoseClass } from '../../head-geometry/angles.ts';
import type { AppearanceEstimator } from './appearance-estimator.ts';
import type { HeadPose, Landmarks } from '../../records/frame.ts';
import type { Box } from '../../shapes/shape.ts';
import { headFrameAround } from '../../detection/head-start.ts';

export interface LiveHead {
  pose: HeadPose;
  poseClass: PoseClass;
  box: Box;
}

/** The pose of the tracked person's head. It goes on where the landmarks give out, as in profile, and never searches. */
export class LivePose {
  private readonly detector: HeadDetector;
  private readonly estimator: AppearanceEstimator;
  private last: Head | undefined;

  constructor(detector: HeadDetector, estimator: AppearanceEstimator) {
    this.detector = detector;
    this.estimator = estimator;
  }

  next(pyramid: Pyramid, landmarks: Landmarks | undefined): LiveHead | undefined {
    let start = this.last?.frame;
    if (landmarks) {
      const onFace = headFrameAround(landmarks.points);
      if (!start || !onSameFace(start, onFace)) start = onFace;
    }
    const head = start && this.detector.headAt(pyramid, start);
    this.last = head && head.score > 0 ? head : undefined;
    if (!this.last) return undefined;
    const pose = this.estimator.poseOf(pyramid, this.last);
    return { pose, poseClass: poseClass(pose.yaw), box: headBox(this.last) };
  }
}
