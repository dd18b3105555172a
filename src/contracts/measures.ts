import { z } from 'zod';
import { POSE_CLASSES, type PoseClass } from '../core/head-geometry/angles.ts';
import { ANGLES } from '../core/measures/pose/pose-tally.ts';
import type { HeadPose } from '../core/records/frame.ts';
import type { Box } from '../core/shapes/shape.ts';
import type { FaceJson } from './library.ts';
import { poseMethods, type PoseMethod } from './pose-job.ts';

export const poseMethod = z.enum(poseMethods);

/** The class of a frame in which a method looked and found no head. */
export const NO_HEAD = 'none';
export const storedClasses = [...POSE_CLASSES, NO_HEAD] as const;
export type StoredClass = (typeof storedClasses)[number];

export const poseFields = [...ANGLES, 'class'] as const;

/** One thing that a method estimates, to sort or break down by. */
export const poseField = z.object({ method: poseMethod, field: z.enum(poseFields) });
export type PoseField = z.infer<typeof poseField>;

export function poseFieldsOf(methods: readonly PoseMethod[]): PoseField[] {
  return methods.flatMap((method) => poseFields.map((field) => ({ method, field })));
}

/** As the command line spells it. A bare `yaw` is the dataset's own. */
export function poseFieldKey({ method, field }: PoseField): string {
  return `${method === 'auto' ? 'pose' : method}.${field}`;
}

export function poseFieldName({ method, field }: PoseField): string {
  return `estimated ${field}${method === 'auto' ? '' : ` (${method})`}`;
}

export interface HeadJson {
  pose: HeadPose;
  poseClass: PoseClass;
  box?: Box;
  landmarks?: FaceJson['landmarks'];
}

/** What each method made of a frame: null if it found no head, and absent if it has not looked. */
export type FramePoses = Partial<Record<PoseMethod, HeadJson | null>>;

/** An angle or a class. Undefined if the method has not looked, or an angle is asked of no head. */
export function poseValue(poses: FramePoses, { method, field }: PoseField): number | StoredClass | undefined {
  const head = poses[method];
  if (field !== 'class') return head?.pose[field];
  return head === null ? NO_HEAD : head?.poseClass;
}

/** Differs whenever the estimates do, and is empty without any. */
export function poseStamp(poses: FramePoses): string {
  const values = poseFieldsOf(poseMethods).map((field) => poseValue(poses, field));
  return values.join(' ').trimEnd();
}

/** The default method's, or else another's. */
export function preferredHead(poses: FramePoses): HeadJson | undefined {
  return poseMethods.map((method) => poses[method] ?? undefined).find(Boolean);
}
