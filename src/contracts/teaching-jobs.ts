import type { Face, Media } from '../core/records/frame.ts';
import type { ModelCard } from '../core/records/model-card.ts';
import type { Job } from './job.ts';

/** A frame that a person has corrected or approved. */
export interface Lesson {
  /** Differs whenever the picture or the faces do, so that the worker can keep what it taught. */
  key: string;
  media: Media;
  faces: Face[];
}

export interface TaughtParams {
  model: string;
  lessons: Lesson[];
}

export interface TeachingJobs {
  /** Has the model ready for `suggest`. For each lesson: why it taught nothing, or null. */
  teach: Job<TaughtParams, (string | null)[]>;
  /** Writes a model that needs no other file. */
  wholeModel: Job<{ model: string; out: string; overwrite: boolean }, ModelCard>;
}
