import { headBox, headFrameAround, SCORE, type Head } from '../../detection/head.ts';
import type { HeadDetector } from '../../detection/head-detector.ts';
import { headFrame } from '../../detection/head-frame.ts';
import { HeadTracker } from '../../detection/head-tracker.ts';
import { WindowNetwork, type WindowNetworkData } from '../../detection/window-network.ts';
import { DEGREE, poseClass, wrapDegrees } from '../../head-geometry/angles.ts';
import { fitHead } from '../../head-geometry/pose-from-landmarks.ts';
import type { RigidFit } from '../../head-geometry/rigid-fit.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { clamp } from '../../numbers.ts';
import type { HeadPose, Landmarks } from '../../records/frame.ts';
import { angleOf, compose, IDENTITY, MIRROR, scaleOf, similarity, type Affine } from '../../shapes/affine.ts';
import { face68 } from '../../shapes/face-schemes.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { PosedFace, PoseEstimator } from './estimator.ts';
import { blendedPose, onAflwScale } from './rigid-blend.ts';

/** Between these yaws a tilt in the picture stops being read as roll, and is read as pitch. */
const ROLL_FADES = { from: 58, to: 80 };
const QUARTER_TURN = Math.PI / 2;

/** Each is also mirrored. The mean over these windows is steadier than the estimate from any one. */
const JITTERS = [
  similarity(0.95, 0, { x: -0.02, y: -0.02 }),
  similarity(0.95, 0, { x: 0.02, y: 0.02 }),
  similarity(1.05, 0, { x: -0.02, y: 0.02 }),
  similarity(1.05, 0, { x: 0.02, y: -0.02 }),
];

/** The head's frame, keeping as much of its angle as is roll. The picture itself may lie on its side. */
export function poseFrame(frame: Affine, yaw: number): Affine {
  const { from, to } = ROLL_FADES;
  const share = clamp((to - Math.abs(yaw)) / (to - from), 0, 1);
  const angle = angleOf(frame);
  const upright = QUARTER_TURN * Math.round(angle / QUARTER_TURN);
  return similarity(scaleOf(frame), upright + share * (angle - upright), frame);
}

/** The mean over each jittered window and its mirror image. */
export function regressPose(
  network: WindowNetwork,
  pyramid: Pyramid,
  frame: Affine,
  jitters: Affine[],
): HeadPose {
  const pose = { yaw: 0, pitch: 0, roll: angleOf(frame) / DEGREE };
  const weight = 1 / (2 * jitters.length * DEGREE);
  for (const jitter of jitters) {
    const window = compose(frame, jitter);
    for (const side of [1, -1]) {
      const [yaw, pitch, roll] = network.predict(pyramid, side > 0 ? window : compose(window, MIRROR));
      pose.yaw += weight * side * yaw!;
      pose.pitch += weight * pitch!;
      pose.roll += weight * side * roll!;
    }
  }
  return { ...pose, roll: wrapDegrees(pose.roll) };
}

/** The landmarks, in `face68`, place the network's window, so it needs no detection and no jittered copies. */
export function poseAtLandmarks(
  network: WindowNetwork,
  pyramid: Pyramid,
  points: Shape,
  fit: RigidFit,
): HeadPose {
  return regressPose(network, pyramid, poseFrame(headFrame(points, fit), fit.pose.yaw), [IDENTITY]);
}

/** The log odds below which `follow` gives a head up. */
const MIN_FOLLOWED_SCORE = 0;

/** A rigid fit's shares. That of the yaw fades, since the classes of turned heads follow Pointing'04's wider scale. */
const RIGID_SHARES = { yaw: 0.6, pitch: 0.2, roll: 0.4 };
const RIGID_YAW_UNTIL = 50;
const EVEN_SHARES = { yaw: 0.5, pitch: 0.5, roll: 0.5 };

type PosedHead = PosedFace & { head: Head };

/** The default method. It regresses the angles from the appearance of the whole head, and so needs no landmarks. */
export class AppearanceEstimator implements PoseEstimator<PosedHead> {
  private readonly detector: HeadDetector;
  private readonly tracker: HeadTracker;
  private readonly network: WindowNetwork;

  constructor(kernels: Kernels, detector: HeadDetector, network: WindowNetworkData) {
    this.detector = detector;
    this.tracker = new HeadTracker(detector);
    this.network = new WindowNetwork(kernels, network);
  }

  estimate(pyramid: Pyramid, follows: boolean, landmarks?: Shape): PosedHead | undefined {
    const head = this.tracker.next(pyramid, follows, landmarks && headFrameAround(landmarks));
    return head && this.posed(pyramid, head);
  }

  detectAll(pyramid: Pyramid): PosedHead[] {
    const heads = this.detector.find(pyramid, 'all').filter(({ score }) => score >= SCORE.confident);
    return heads.map((head) => this.posed(pyramid, head));
  }

  follow(pyramid: Pyramid, { head }: PosedHead): PosedHead | undefined {
    return this.poseNear(pyramid, head.frame);
  }

  /** The landmarks are in `face68`. A confident fit places the head where the detector doubts it. */
  at(pyramid: Pyramid, landmarks: Shape, isConfident: boolean): PosedHead | undefined {
    const detected = this.poseNear(pyramid, headFrameAround(landmarks));
    const fit = !detected && isConfident && fitHead(landmarks, face68);
    if (!fit) return detected;
    return this.posed(pyramid, {
      frame: headFrame(landmarks, fit),
      yaw: fit.pose.yaw,
      score: MIN_FOLLOWED_SCORE,
    });
  }

  refine(pyramid: Pyramid, face: PosedHead, { scheme, points }: Landmarks): PosedHead {
    const fit = scheme === face68.id && fitHead(points, face68);
    if (!fit) return face;
    const seen = blendedPose(face.pose, poseAtLandmarks(this.network, pyramid, points, fit), EVEN_SHARES);
    const yaw = RIGID_SHARES.yaw * Math.max(0, 1 - Math.abs(seen.yaw) / RIGID_YAW_UNTIL);
    const pose = blendedPose(seen, onAflwScale(fit.pose), { ...RIGID_SHARES, yaw });
    return { ...face, pose, poseClass: poseClass(pose.yaw) };
  }

  poseNear(pyramid: Pyramid, frame: Affine): PosedHead | undefined {
    const head = this.detector.headAt(pyramid, frame);
    return head && head.score > MIN_FOLLOWED_SCORE ? this.posed(pyramid, head) : undefined;
  }

  /** The first pass only levels the window, since a tilted one makes pitch and roll hard to tell apart. */
  private posed(pyramid: Pyramid, head: Head): PosedHead {
    const rough = regressPose(this.network, pyramid, poseFrame(head.frame, head.yaw), [IDENTITY]);
    const levelled = similarity(scaleOf(head.frame), rough.roll * DEGREE, head.frame);
    const pose = regressPose(this.network, pyramid, poseFrame(levelled, rough.yaw), JITTERS);
    return { pose, poseClass: poseClass(pose.yaw), box: headBox(head), head };
  }
}
