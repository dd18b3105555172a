import { headBox, type Head } from '../../detection/head.ts';
import type { HeadDetector } from '../../detection/head-detector.ts';
import { HeadTracker } from '../../detection/head-tracker.ts';
import { WindowNetwork, type WindowNetworkData } from '../../detection/window-network.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { clamp } from '../../numbers.ts';
import type { HeadPose } from '../../records/frame.ts';
import { angleOf, compose, IDENTITY, MIRROR, scaleOf, similarity, type Affine } from '../../shapes/affine.ts';
import { DEGREE, poseClass } from '../../head-geometry/angles.ts';
import type { PosedFace, PoseEstimator } from './estimator.ts';

/** Between these yaws a tilt in the picture stops being read as roll, and is read as a nod. */
const ROLL_FADES = { from: 58, to: 80 };

/** Each is also mirrored. The mean over them is steadier than any one look. */
const JITTERS = [
  similarity(0.95, 0, { x: -0.02, y: -0.02 }),
  similarity(0.95, 0, { x: 0.02, y: 0.02 }),
  similarity(1.05, 0, { x: -0.02, y: 0.02 }),
  similarity(1.05, 0, { x: 0.02, y: -0.02 }),
];

/** The head's frame, turned upright by as much of its angle as is roll. */
export function poseFrame(frame: Affine, yaw: number): Affine {
  const { from, to } = ROLL_FADES;
  const share = clamp((to - Math.abs(yaw)) / (to - from), 0, 1);
  return similarity(scaleOf(frame), share * angleOf(frame), frame);
}

/** The default method: regresses the angles from the look of the whole head, with no landmarks. */
export class AppearanceEstimator implements PoseEstimator {
  private readonly follower: HeadTracker;
  private readonly poser: WindowNetwork;

  constructor(kernels: Kernels, finder: HeadDetector, poser: WindowNetworkData) {
    this.follower = new HeadTracker(finder);
    this.poser = new WindowNetwork(kernels, poser);
  }

  estimate(pyramid: Pyramid, follows: boolean): PosedFace | undefined {
    const head = this.follower.next(pyramid, follows);
    if (!head) return undefined;
    const pose = this.poseOf(pyramid, head);
    return { pose, poseClass: poseClass(pose.yaw), box: headBox(head) };
  }

  /** Looks twice, as a tilted window makes a nod and a roll hard to tell apart. */
  poseOf(pyramid: Pyramid, head: Head): HeadPose {
    const rough = this.regress(pyramid, poseFrame(head.frame, head.yaw), [IDENTITY]);
    const levelled = similarity(scaleOf(head.frame), rough.roll * DEGREE, head.frame);
    return this.regress(pyramid, poseFrame(levelled, rough.yaw), JITTERS);
  }

  private regress(pyramid: Pyramid, frame: Affine, jitters: Affine[]): HeadPose {
    const pose = { yaw: 0, pitch: 0, roll: angleOf(frame) / DEGREE };
    const weight = 1 / (2 * jitters.length * DEGREE);
    for (const jitter of jitters) {
      const window = compose(frame, jitter);
      for (const side of [1, -1]) {
        const [yaw, pitch, roll] = this.poser.predict(pyramid, side > 0 ? window : compose(window, MIRROR));
        pose.yaw += weight * side * yaw!;
        pose.pitch += weight * pitch!;
        pose.roll += weight * side * roll!;
      }
    }
    return pose;
  }
}
