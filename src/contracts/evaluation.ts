import type { Scores } from '../core/metrics/scoreboard.ts';
import type { Skipped } from '../core/records/frame.ts';
import type { FrameSource } from './job.ts';
import type { FitOptions } from './model-jobs.ts';

export interface EvaluateParams {
  source: FrameSource;
  /** A CSV of `file,x,y,width,height` to start from, in place of our detector. */
  boxes?: string;
  models: { name: string; file: string }[];
  options: FitOptions;
}

export interface Evaluation {
  /** One for each model; with online adaptation, each is followed by its adaptive twin. */
  results: (Scores & { model: string })[];
  /** Labelled frames left out because a model was adapted on them. */
  adaptedOn: number;
  withoutBox: number;
  /** For each model that has any, the subjects here that it was trained on. */
  seenSubjects: { model: string; subjects: string[] }[];
  skipped: Skipped[];
}
