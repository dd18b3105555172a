import type { Start } from '../core/editing/suggester.ts';
import type { Landmarks, Media } from '../core/records/frame.ts';
import type { Scheme } from '../core/shapes/scheme.ts';
import type { Shape } from '../core/shapes/shape.ts';
import type { Job } from './job.ts';
import type { TaughtParams } from './teaching-jobs.ts';

export interface SuggestParams extends TaughtParams {
  media: Media;
  /** Differs whenever the picture may, so that the worker knows when to decode it again. */
  stamp: string;
  /** Of the shapes that are wanted; it need not be the model's. */
  scheme: Scheme;
  start: Start;
}

export interface EditingJobs {
  /** Shapes for a person to correct, largest first. For a scheme that is not the model's, it pulls labelled examples. */
  suggest: Job<SuggestParams, Landmarks[], never, Shape>;
}
