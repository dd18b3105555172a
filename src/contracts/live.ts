import { z } from 'zod';
import type { PosedFace } from '../core/measures/pose/estimator.ts';
import type { Prediction } from '../core/records/frame.ts';
import type { Job } from './job.ts';
import { datasetName, id, name } from './library.ts';
import { onlineOptions, type OnlineOptions } from './models.ts';

/** This is about ten times the size of a 4K frame. */
const MAX_JPEG_CHARACTERS = 30_000_000;

export const recordingRequest = z.object({ name: datasetName.optional(), subject: name.optional() });

/** A window sends its frames one after another, each when the last is answered. */
export const liveFrame = z.object({
  /** Frames with the same id are tracked as one video. */
  stream: z.uuid(),
  model: name,
  online: onlineOptions.optional(),
  /** In base 64. */
  jpeg: z.string().max(MAX_JPEG_CHARACTERS),
  /** Records the frame into this dataset, at this time after the recording's first frame. */
  record: z.object({ datasetId: id, seconds: z.number().min(0) }).optional(),
});
export type LiveFrame = z.infer<typeof liveFrame>;

export interface LiveFit<Face> {
  generic?: Face;
  /** The fit of the personal model, the online adaptation or both. It is absent if neither is used. */
  adaptive?: Face;
  head?: Omit<PosedFace, 'landmarks'>;
  /** Why the landmarks are not to be trusted. */
  warning?: string;
}

export interface LiveJobs {
  live: Job<{ stream: string; model: string; online?: OnlineOptions; jpeg: Uint8Array }, LiveFit<Prediction>>;
}
