import type { PosedFace } from '../core/measures/pose/estimator.ts';
import type { Frame, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';

export const poseMethods = ['auto', 'aam'] as const;
export type PoseMethod = (typeof poseMethods)[number];

export interface PoseParams {
  source: FrameSource;
  method: PoseMethod;
  /** With `out`, the poses are written there as a CSV; without, they come back in rows. */
  out?: { path: string; overwrite: boolean };
}

/** One for every frame, in order. */
export interface PosedFrame {
  id?: number;
  face?: PosedFace;
  /** Why the picture could not be read. */
  fault?: string;
}

export interface PoseResult {
  frames: number;
  found: number;
  skipped: Skipped[];
}

export interface PoseJobs {
  pose: Job<PoseParams, PoseResult, PosedFrame, Frame>;
}
