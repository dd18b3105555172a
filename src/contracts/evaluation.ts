import type { Scores } from '../core/metrics/scores.ts';
import type { Frame, Skipped } from '../core/records/frame.ts';
import type { Seen } from '../core/seen/seen-data.ts';
import type { FrameSource } from './job.ts';
import type { FitOptions } from './models.ts';

export interface CheckedFrame extends Frame {
  /** From a library, by the place of each model that it keeps: how that model knows the frame, or null. */
  seen?: Record<number, Seen | null>;
}

export interface EvaluateParams {
  source: FrameSource;
  /** A CSV of `file,x,y,width,height` to start from, in place of our detector. */
  boxes?: string;
  models: { name: string; file: string }[];
  options: FitOptions;
  /** Scores the frames that would flatter a model too. */
  includeSeen?: boolean;
}

export interface Evaluation {
  /** One for each model; with online adaptation, each is followed by its adaptive twin. */
  results: (Scores & { model: string })[];
  /** Labelled frames left out because a model was adapted on them. */
  adaptedOn: number;
  /** Labelled frames left out because a model has seen them or their subject, or predicted their label. */
  leftOut: { seen: number; fromPrediction: number };
  /** Sentences about those, whether they were left out or not. */
  warnings: string[];
  withoutBox: number;
  /** For each model that has any, the subjects here that it was trained on. */
  seenSubjects: { model: string; subjects: string[] }[];
  skipped: Skipped[];
}
