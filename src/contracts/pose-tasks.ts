import { z } from 'zod';
import type { PosedFace } from '../core/measures/pose/estimator.ts';
import { ANGLES } from '../core/measures/pose/pose-tally.ts';
import type { Frame } from '../core/records/frame.ts';
import type { Job } from './job.ts';
import { frameFilter, path } from './library.ts';
import { poseMethod } from './measures.ts';

export const poseRequest = z.object({
  filter: frameFilter,
  method: poseMethod.default('auto'),
  /** Estimates the frames that have this method's pose already, too. */
  again: z.boolean().default(false),
});

export const poseExportRequest = z.object({
  filter: frameFilter,
  method: poseMethod.default('auto'),
  out: path,
  overwrite: z.boolean().default(false),
});

export const poseScoresRequest = z.object({
  filter: frameFilter,
  /** The default is every method that has estimated some of the frames. */
  methods: z.array(poseMethod).min(1).optional(),
  /** True angles whose sign runs against ours. */
  reversed: z.array(z.enum(ANGLES)).default([]),
  /** Scores the datasets that the bundled models learnt from too. */
  includeSeen: z.boolean().optional(),
});
export type PoseScoresRequest = z.output<typeof poseScoresRequest>;

export interface PoseExportJobs {
  writePoses: Job<
    { out: string; overwrite: boolean; total: number },
    void,
    never,
    Frame & { head?: PosedFace }
  >;
}
