import type { Pyramid } from '../../image/pyramid.ts';
import type { HeadPose, Landmarks } from '../../records/frame.ts';
import type { Box } from '../../shapes/shape.ts';
import type { PoseClass } from '../../head-geometry/angles.ts';

export interface PosedFace {
  pose: HeadPose;
  /** A method may classify by other evidence than its yaw. */
  poseClass: PoseClass;
  box?: Box;
  landmarks?: Landmarks;
}

/** Takes frames in order, and gives the pose of one face in each: the largest, or the one that it follows. */
export interface PoseEstimator {
  /** `follows` says that the picture is the next frame after the last call's, in the same video. */
  estimate(pyramid: Pyramid, follows: boolean): PosedFace | undefined;
}
