import type { FrameFilter } from '../../../contracts/library.ts';
import {
  FRONTAL_LIMIT,
  MIDDLE_LIMIT,
  POSE_CLASSES,
  poseClass,
  type PoseClass,
} from '../../../core/head-geometry/angles.ts';

/** A range includes its ends, while a yaw on a boundary belongs to one class alone. */
const BEYOND = 0.001;
const YAWS: Record<PoseClass, [min: number, max: number]> = {
  left: [MIDDLE_LIMIT + BEYOND, Infinity],
  'middle-left': [FRONTAL_LIMIT + BEYOND, MIDDLE_LIMIT],
  frontal: [-FRONTAL_LIMIT, FRONTAL_LIMIT],
  'middle-right': [-MIDDLE_LIMIT, -FRONTAL_LIMIT - BEYOND],
  right: [-Infinity, -MIDDLE_LIMIT - BEYOND],
};

function finite(end: number): number | undefined {
  return Number.isFinite(end) ? end : undefined;
}

/** Narrows a filter to one cell of a confusion matrix. With `reversed`, the dataset's yaw has the other sign. */
export function cellFilter(
  filter: FrameFilter,
  method: string,
  truth: PoseClass,
  estimate: string,
  reversed: boolean,
): FrameFilter {
  const stored = reversed ? POSE_CLASSES.at(-1 - POSE_CLASSES.indexOf(truth))! : truth;
  const [min, max] = YAWS[stored];
  const given = filter.metadata?.yaw ?? {};
  const yaw = Array.isArray(given)
    ? given.filter((value) => typeof value === 'number' && poseClass(value) === stored)
    : { min: finite(Math.max(min, given.min ?? min)), max: finite(Math.min(max, given.max ?? max)) };
  const earlier = filter.measures?.pose;
  const fields = { ...(earlier?.method === method && earlier.fields), class: [estimate] };
  const measures = { ...filter.measures, pose: { method, fields, mainFace: true } };
  return { ...filter, metadata: { ...filter.metadata, yaw }, measures };
}
