import type { StageReport } from '../../src/contracts/models.ts';
import type { Frame } from '../../src/core/records/frame.ts';
import type { JobContext } from '../../src/worker/job-context.ts';

/** For training outside a job, with nobody watching. */
export const quiet: JobContext<StageReport, Frame> = {
  signal: new AbortController().signal,
  progress() {},
  reading: (_, read) => read(),
  async *input() {},
  async send() {},
};
