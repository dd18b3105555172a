import type { Job } from './job.ts';

/** The whole numbers that shape a sample lab. `clips` is per subject, `frames` per clip, `size` in pixels. */
export const sampleLabSettings = {
  subjects: { usual: 8, least: 1, most: 99 },
  clips: { usual: 3, least: 1, most: 99 },
  frames: { usual: 40, least: 1, most: 9999 },
  size: { usual: 320, least: 128, most: 1024 },
  seed: { usual: 3, least: 0, most: 2 ** 31 - 1 },
} as const;

export type SampleLabSettings = Record<keyof typeof sampleLabSettings, number>;

export interface SampleLabParams extends Partial<SampleLabSettings> {
  out: string;
  overwrite?: boolean;
}

export interface SampleLabResult {
  /** Absolute; a scan reads it as it is. */
  folder: string;
  subjects: string[];
  /** In the whole lab. */
  frames: number;
  /** Says that the faces are invented, and credits the data behind them. */
  terms: string;
}

export interface SampleJobs {
  sampleLab: Job<SampleLabParams, SampleLabResult>;
}
