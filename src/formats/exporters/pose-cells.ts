import type { PosedFace } from '../../core/measures/pose/estimator.ts';
import { ANGLES } from '../../core/measures/pose/pose-tally.ts';

/** Estimates. True angles are written as `true_yaw` and so on. */
export const POSE_COLUMNS: readonly string[] = [...ANGLES, 'class'];

export function poseCells(head: PosedFace | undefined): (string | number | undefined)[] {
  return [...ANGLES.map((angle) => head && Number(head.pose[angle].toFixed(2))), head?.poseClass];
}
