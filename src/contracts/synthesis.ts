import { z } from 'zod';
import type { Skipped } from '../core/records/frame.ts';
import type { Job } from './job.ts';
import { datasetName, path, terms } from './library.ts';

/** The angles are the thesis's (IV.1.2). */
export const synthesisDefaults = {
  yaws: [-105, -80, -45, -22.5, 0, 22.5, 45, 80, 105],
  pitches: [-30, -20, 0, 20, 30],
  rolls: [0],
  copies: 1,
  size: 256,
  seed: 1,
};

function angles(name: string, limit: number, usual: number[]): z.ZodDefault<z.ZodArray<z.ZodNumber>> {
  const range = `A ${name} must be from -${limit} to ${limit} degrees`;
  return z
    .array(z.number().min(-limit, range).max(limit, range))
    .min(1, `Give at least one ${name}`)
    .max(1000)
    .default(usual);
}

export const synthesisOptions = z.object({
  yaws: angles('yaw', 180, synthesisDefaults.yaws),
  pitches: angles('pitch', 90, synthesisDefaults.pitches),
  rolls: angles('roll', 180, synthesisDefaults.rolls),
  /** The number of pictures of each pose, each with its own light and background. */
  copies: z.int().min(1).max(1000).default(synthesisDefaults.copies),
  size: z.int().min(64).max(2048).default(synthesisDefaults.size),
  seed: z
    .int()
    .min(0)
    .max(2 ** 31 - 1)
    .default(synthesisDefaults.seed),
  /** Render only so many of the meshes, drawn at random. */
  sample: z.int().min(1).optional(),
  /** Even light, a grey background and fixed framing. */
  plain: z.boolean().default(false),
  /** Fits 68 points and projects them onto the mesh, even if it has landmarks. */
  lift: z.boolean().default(false),
});
export type SynthesisOptions = z.output<typeof synthesisOptions>;

export const synthesisRequest = z.object({
  /** A mesh, or a folder of them. */
  path,
  /** The name of the new dataset. */
  name: datasetName,
  /** Where the pictures go; the default is inside the library. */
  out: path.optional(),
  options: synthesisOptions.prefault({}),
  terms: terms.optional(),
});

export interface SynthesisResult {
  /** The number of meshes that were rendered, of which `lifted` got their landmarks from a fit. */
  meshes: number;
  lifted: number;
  subjects: number;
  images: number;
  skipped: Skipped[];
}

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
  /** An absolute path, which can be imported with no options. */
  folder: string;
  subjects: string[];
  /** The number of frames in the whole lab. */
  frames: number;
  /** Says that the faces are invented, and credits the data behind them. */
  terms: string;
}

export interface SynthesisJobs {
  sampleLab: Job<SampleLabParams, SampleLabResult>;
  synthesise: Job<
    { path: string; out: string; overwrite?: boolean; options: SynthesisOptions },
    SynthesisResult
  >;
}
