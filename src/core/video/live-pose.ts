import { onSameFace } from '../detection/choice.ts';
import { headBox, type Head } from '../detection/head.ts';
import type { HeadFinder } from '../detection/head-finder.ts';
import type { Pyramid } from '../image/pyramid.ts';
import { poseClass, type PoseClass } from '../pose/angles.ts';
import type { AppearanceEstimator } from '../pose/appearance-estimator.ts';
import type { HeadPose, Landmarks } from '../records/frame.ts';
import type { Box } from '../shapes/shape.ts';
import { headStart } from '../tracking/head-start.ts';

export interface LiveHead {
  pose: HeadPose;
  poseClass: PoseClass;
  box: Box;
}

/** The pose of the tracked person's head. It goes on where the landmarks give out, as in profile, and never searches. */
export class LivePose {
  private readonly finder: HeadFinder;
  private readonly estimator: AppearanceEstimator;
  private last: Head | undefined;

  constructor(finder: HeadFinder, estimator: AppearanceEstimator) {
    this.finder = finder;
    this.estimator = estimator;
  }

  next(pyramid: Pyramid, landmarks: Landmarks | undefined): LiveHead | undefined {
    let start = this.last?.frame;
    if (landmarks) {
      const onFace = headStart(landmarks.points);
      if (!start || !onSameFace(start, onFace)) start = onFace;
    }
    const head = start && this.finder.headAt(pyramid, start);
    this.last = head && head.score > 0 ? head : undefined;
    if (!this.last) return undefined;
    const pose = this.estimator.poseOf(pyramid, this.last);
    return { pose, poseClass: poseClass(pose.yaw), box: headBox(this.last) };
  }
}
