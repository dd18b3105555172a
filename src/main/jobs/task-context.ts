import type { Progress } from '../../contracts/job.ts';
import type { StageReport } from '../../contracts/models.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { WorkerProcess } from './worker-process.ts';

/** What the job queue hands to the work that it runs. */
export interface TaskContext {
  /** It stays the same when a job is resumed, so a task can find what it has already stored. */
  jobId: number;
  signal: AbortSignal;
  /** Its workers run at a low priority, so that the window stays responsive. */
  background?: boolean;
  /** The process that runs its worker jobs, if the task divides the cores itself. */
  worker?: WorkerProcess;
  onProgress: (progress: Progress) => void;
  onStages: (stages: StageReport[]) => void;
}

/** A job's result is stored and sent whole, so it lists only this many files. */
export const LISTED_FILES = 1000;

export interface SkippedReport {
  skipped: Skipped[];
  skippedCount: number;
}

export function skippedReport(skipped: Skipped[]): SkippedReport {
  return { skipped: skipped.slice(0, LISTED_FILES), skippedCount: skipped.length };
}

/** Ends the message of a job that found nothing to work on. */
export function skippedExample(skipped: Skipped[]): string {
  const [first] = skipped;
  return first ? ` Skipped ${skipped.length}, such as ${first.file}: ${first.reason}` : '';
}

export type ProgressWatcher = Pick<TaskContext, 'signal' | 'onProgress'>;
