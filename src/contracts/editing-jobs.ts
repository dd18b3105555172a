import type { Start } from '../core/editing/suggester.ts';
import type { Landmarks, Media } from '../core/records/frame.ts';
import type { Scheme } from '../core/shapes/scheme.ts';
import type { Shape } from '../core/shapes/shape.ts';
import type { Job } from './job.ts';
import type { PersonalParams } from './personalise.ts';

export interface SuggestParams extends PersonalParams {
  /** Differs whenever `personals` do. */
  digest: string;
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
  /**
   * The indexes of the first two successive pictures that are not one scene a moment apart, or null. It passes over
   * pictures that cannot be read, except the first and the last.
   */
  findCut: Job<{ pictures: Media[] }, [number, number] | null>;
}
