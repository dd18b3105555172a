import { headBox, type Head } from '../detection/head.ts';
import type { HeadFinder } from '../detection/head-finder.ts';
import { Network, type NetworkData } from '../detection/network.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { HeadPose } from '../records/frame.ts';
import { angleOf, compose, MIRROR, scaleOf, similarity, type Affine } from '../shapes/affine.ts';
import { DEGREE, poseClass } from './angles.ts';
import type { PosedFace, PoseEstimator } from './estimator.ts';

/** Between these yaws a tilt in the picture stops being read as roll, and is read as a nod. */
const ROLL_FADES = { from: 45, to: 75 };

/** The log odds down to which a followed face is kept. */
const KEPT_SCORE = -1;

/** Each is also mirrored. The mean over them is steadier than any one look. */
const LOOKS = [
  similarity(0.95, 0, { x: -0.02, y: -0.02 }),
  similarity(0.95, 0, { x: 0.02, y: 0.02 }),
  similarity(1.05, 0, { x: -0.02, y: 0.02 }),
  similarity(1.05, 0, { x: 0.02, y: -0.02 }),
];

/** The head's frame, turned upright by as much of its angle as is roll. */
export function poseFrame(frame: Affine, yaw: number): Affine {
  const { from, to } = ROLL_FADES;
  const share = Math.max(0, Math.min(1, (to - Math.abs(yaw)) / (to - from)));
  return similarity(scaleOf(frame), share * angleOf(frame), frame);
}

/** The default method: regresses the angles from the look of the whole head, with no landmarks. */
export class AppearanceEstimator implements PoseEstimator {
  private readonly finder: HeadFinder;
  private readonly poser: Network;
  private last: Head | undefined;

  constructor(kernels: Kernels, finder: HeadFinder, poser: NetworkData) {
    this.finder = finder;
    this.poser = new Network(kernels, poser);
  }

  estimate(pyramid: Pyramid, follows: boolean): PosedFace | undefined {
    const followed = follows && this.last ? this.finder.headAt(pyramid, this.last.frame) : undefined;
    const head =
      followed && followed.score >= KEPT_SCORE ? followed : this.finder.find(pyramid, 'largest')[0];
    this.last = head;
    if (!head) return undefined;
    const pose = this.poseOf(pyramid, head);
    return { pose, poseClass: poseClass(pose.yaw), box: headBox(head) };
  }

  poseOf(pyramid: Pyramid, head: Head): HeadPose {
    const frame = poseFrame(head.frame, head.yaw);
    const pose = { yaw: 0, pitch: 0, roll: angleOf(frame) / DEGREE };
    const weight = 1 / (2 * LOOKS.length * DEGREE);
    for (const look of LOOKS) {
      const window = compose(frame, look);
      for (const side of [1, -1]) {
        const [yaw, pitch, roll] = this.poser.look(pyramid, side > 0 ? window : compose(window, MIRROR));
        pose.yaw += weight * side * yaw!;
        pose.pitch += weight * pitch!;
        pose.roll += weight * side * roll!;
      }
    }
    return pose;
  }
}
