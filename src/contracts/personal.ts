import { z } from 'zod';
import { frameFilter, name, path } from './library.ts';
import { adaptationImages, adaptOptions } from './models.ts';

/** A personal model for each subject of a selection. */
export const personaliseAllRequest = z.object({
  filter: frameFilter,
  model: name,
  teacher: name.optional(),
  options: adaptOptions.prefault({}),
  /** τ, for each subject. */
  images: adaptationImages.optional(),
  boxes: path.optional(),
  /** Then make two runs: the model on every subject, and each subject's own on them. */
  compare: z.boolean().default(false),
});
export type PersonaliseAllRequest = z.output<typeof personaliseAllRequest>;

/** Runs a personal model and another, by default its base, on the subject's frames. */
export const compareModelsRequest = z.object({ model: name, other: name.optional() });
export type CompareModelsRequest = z.output<typeof compareModelsRequest>;

export interface SubjectOutcome {
  subject: string;
  /** A name in the library, or a file. */
  model: string;
  /** In a library. */
  ref?: string;
  used: number;
  refused: number;
}
