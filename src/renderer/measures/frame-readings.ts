import { faceOf } from '../../contracts/face-json.ts';
import { poseMethods } from '../../contracts/pose-job.ts';
import { preferredHead } from '../../contracts/measures.ts';
import { PIXEL_ASPECT } from '../../core/shapes/pixel-aspect.ts';
import { poseClass, type PoseClass } from '../../core/head-geometry/angles.ts';
import type { Angle } from '../../core/measures/pose/pose-tally.ts';
import type { Face, HeadPose } from '../../core/records/frame.ts';
import { boxSize } from '../../core/shapes/shape.ts';
import type { FrameSummary } from '../api/client.ts';
import { LABEL_STYLE } from '../../core/report/marker-styles.ts';
import { drawPoseMarks, headOfPoints, type PoseView } from '../canvas/pose-marks.ts';

const AAM_COLOUR = '#ffffff';

export interface Reading {
  pose: Partial<HeadPose>;
  /** Null if the method looked and found no head. */
  poseClass?: PoseClass | null;
}

export function readingOfPoints(faces: readonly Face[], { metadata }: FrameSummary): Reading | undefined {
  const heads = faces.flatMap(({ landmarks }) => headOfPoints(landmarks, metadata[PIXEL_ASPECT]) ?? []);
  const [largest] = heads.sort((a, b) => boxSize(b.box) - boxSize(a.box));
  return largest && { pose: largest.pose, poseClass: poseClass(largest.pose.yaw) };
}

export function trueReading({ metadata }: FrameSummary): Reading | undefined {
  const angle = (name: Angle): number | undefined =>
    typeof metadata[name] === 'number' ? metadata[name] : undefined;
  const pose = { yaw: angle('yaw'), pitch: angle('pitch'), roll: angle('roll') };
  if (pose.yaw !== undefined) return { pose, poseClass: poseClass(pose.yaw) };
  return (pose.pitch ?? pose.roll) === undefined ? undefined : { pose };
}

export interface PoseSource {
  name: string;
  read: (frame: FrameSummary) => Reading | undefined;
}

export const ESTIMATES: PoseSource[] = poseMethods.map((method) => ({
  name: method,
  read: ({ poses }) => (poses[method] === null ? { pose: {}, poseClass: null } : poses[method]),
}));

const readingsOfLabels = new WeakMap<FrameSummary['faces'], Reading | undefined>();

export const POINTS: PoseSource = {
  name: 'Points',
  read(frame) {
    const { faces } = frame;
    if (!readingsOfLabels.has(faces)) readingsOfLabels.set(faces, readingOfPoints(faces.map(faceOf), frame));
    return readingsOfLabels.get(faces);
  },
};

/** A frame without points of its own shows the mesh that the appearance model fitted. */
export function paintPose(
  context: CanvasRenderingContext2D,
  scene: PoseView & { faces: readonly Face[] },
  { poses }: FrameSummary,
  scale: number,
): void {
  const faces = scene.faces.some(({ landmarks }) => landmarks)
    ? scene.faces.map(({ landmarks }) => ({ landmarks, colour: LABEL_STYLE.colour }))
    : [{ ...faceOf(poses.aam ?? {}), colour: AAM_COLOUR }];
  const { pose, box } = preferredHead(poses) ?? {};
  drawPoseMarks(context, scene, scale, faces, pose && box && { pose, box });
}
