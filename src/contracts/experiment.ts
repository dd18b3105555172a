import { z } from 'zod';
import { IMAGE_COUNTS } from '../core/experiment/plan.ts';
import type { Report } from '../core/experiment/report.ts';
import type { ExperimentResult, ExperimentSettings } from '../core/experiment/result.ts';
import type { Frame, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';
import { frameFilter, name, path } from './library.ts';
import { adaptMethods, adaptOptions } from './model-jobs.ts';

const MOST_IMAGES = Math.max(...IMAGE_COUNTS);

export const experimentOptions = adaptOptions.omit({ repeats: true }).extend({
  method: z.enum(adaptMethods).default('opium-light'),
  frames: z.int().min(1).max(10_000).default(32),
  maxImages: z.int().min(1).max(MOST_IMAGES).default(MOST_IMAGES),
}) satisfies z.ZodType<ExperimentSettings>;

/** What a library is asked, and keeps so that the experiment can be run again. */
export const experimentRequest = z.object({
  filter: frameFilter,
  model: name,
  teacher: name.optional(),
  options: experimentOptions.prefault({}),
  boxes: path.optional(),
});
export type ExperimentRequest = z.output<typeof experimentRequest>;

export interface ExperimentParams {
  source: FrameSource;
  /** A file's path or a bundled model's name. */
  model: string;
  /** Another such: it labels the images for `auto` without labels. */
  teacher?: string;
  options: ExperimentSettings;
  boxes?: string;
}

/** Subjects of one name are different people if they come from different places. */
export interface PlacedFrame extends Frame {
  /** The folder or dataset that its subject belongs to. */
  place: string;
  /** Whether the model is known to have been trained on its subject. */
  trainedOn?: boolean;
}

export interface ExperimentOutcome extends ExperimentResult {
  /** Frames that the CSV of boxes has no row for. */
  withoutBox: number;
  skipped: Skipped[];
}

export interface ReportParams {
  report: Report;
  /** A folder. */
  out: string;
  overwrite?: boolean;
}

export interface ExperimentJobs {
  experiment: Job<ExperimentParams, ExperimentOutcome, never, PlacedFrame>;
  /** Writes any report: figures as SVG and PNG, tables as CSV and LaTeX, and all as report.html. */
  report: Job<ReportParams, { files: string[] }>;
}
