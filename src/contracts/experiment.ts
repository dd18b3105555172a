import { z } from 'zod';
import type { ExperimentResult, ExperimentSettings } from '../core/experiment/result.ts';
import { IMAGE_COUNTS } from '../core/experiment/sampling.ts';
import type { Skipped } from '../core/records/frame.ts';
import type { Report } from '../core/report/report.ts';
import type { FrameSource, Job } from './job.ts';
import { frameFilter, name, path } from './library.ts';
import { adaptMethods, adaptOptions, type CheckedFrame } from './models.ts';

const MOST_IMAGES = Math.max(...IMAGE_COUNTS);
const FRAMES = 'Draw from 1 to 10,000 frames of each sequence.';
const IMAGES = `The largest τ, the number of images to adapt on, must be from 1 to ${MOST_IMAGES}.`;

export const experimentOptions = adaptOptions.omit({ repeats: true }).extend({
  method: z.enum(adaptMethods).default('opium-light'),
  frames: z.int(FRAMES).min(1, FRAMES).max(10_000, FRAMES).default(32),
  maxImages: z.int(IMAGES).min(1, IMAGES).max(MOST_IMAGES, IMAGES).default(MOST_IMAGES),
  includeSeen: z.boolean().optional(),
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
export interface PlacedFrame extends CheckedFrame {
  /** The folder or dataset that its subject belongs to. */
  place: string;
}

export interface ExperimentOutcome extends ExperimentResult {
  /** Frames that the CSV of boxes has no row for. */
  withoutBox: number;
  skipped: Skipped[];
}

/** The folder that a report's files go to. */
export const reportTarget = z.object({ out: path, overwrite: z.boolean().optional() });
export type ReportTarget = z.output<typeof reportTarget>;

export interface ExperimentJobs {
  experiment: Job<ExperimentParams, ExperimentOutcome, never, PlacedFrame>;
  /** Writes any report: figures as SVG and PNG, tables as CSV and LaTeX, and all as report.html. */
  report: Job<ReportTarget & { report: Report }, { out: string; files: string[] }>;
}
