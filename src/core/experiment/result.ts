import type { Normaliser } from '../metrics/face-error.ts';
import type { GridSettings } from './adaptation-grid.ts';
import type { GroupResult } from './grid-scores.ts';

export interface ExperimentSettings extends Omit<GridSettings, 'imageCounts'> {
  /** Drawn from each sequence. */
  frames: number;
  /** The largest τ to try. */
  maxImages: number;
  /** Scores the subjects that the model or its teacher was trained on too. */
  includeSeen?: boolean;
}

/** What an experiment found. Libraries keep it as JSON, so a field may be added but never changed. */
export interface ExperimentResult {
  /** The values of τ that the data allowed, and of J. */
  imageCounts: number[];
  repeats: number[];
  normaliser: Normaliser;
  /** The normaliser's length in the canonical pixels that errors are in. */
  canonicalLength: number;
  groups: GroupResult[];
  /** Those that were scored. */
  subjects: string[];
  leftOut: { subject: string; reason: string }[];
  /** Folders or datasets whose frames name no subject, each taken as one. */
  assumedSubjects: string[];
  /** The common test set, and those of its frames in which the subject's face was not found. */
  testFrames: number;
  notFound: number;
  /** Fits that diverged so far that their error was capped, over all cells. */
  lostFits: number;
  /** Scored subjects that the model or its teacher was trained on. */
  trainedOn: string[];
  /** Others with a name that the model's card lists. */
  sameName: string[];
  /** Whether those two lists cover a teacher's data too. They do not in a result of version 0.1. */
  teacherChecked?: boolean;
  /** Whether the model's card lists any subject. */
  modelNamesSubjects: boolean;
}

/** An experiment with what it ran on, which is all that its report needs. */
export interface ExperimentRecord {
  /** The names of its folders or datasets. */
  data: string[];
  /** Which of a library's frames were chosen, in words. */
  chosen?: string;
  model: string;
  teacher?: string;
  /** The CSV of boxes that fits started from. */
  boxes?: string;
  options: ExperimentSettings;
  result: ExperimentResult;
}
