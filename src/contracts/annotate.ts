import { z } from 'zod';
import type { Start } from '../core/editing/suggester.ts';
import { labelKinds, type Landmarks, type Media } from '../core/records/frame.ts';
import type { Scheme } from '../core/shapes/scheme.ts';
import type { Shape } from '../core/shapes/shape.ts';
import type { Job } from './job.ts';
import { faceJson, id, name } from './library.ts';
import type { PersonalParams } from './personalise.ts';

export const edit = z.object({
  frameId: id,
  faces: z.array(faceJson).max(1000),
  kind: z.enum(labelKinds),
  /** The version that was edited, or null if the frame had no label. */
  basedOn: id.nullable(),
  /** What was done, for the history and for the Undo button. */
  title: name,
  /** The edit is undone together with the one before it. */
  joins: z.boolean(),
  /** Makes it safe to send the edit again when its answer was lost. */
  token: z.uuid(),
  /** The token of the edit that this one was made on top of. Once that has arrived, it stands for `basedOn`. */
  after: z.uuid().optional(),
  /** The pinned points of each face. */
  pins: z.array(z.array(z.int().min(0))).optional(),
  /** A prediction that holds a person's work on some of its faces, which no model may replace. */
  partlyCorrected: z.boolean().optional(),
  /** Only the pinned points have changed, so the edit adds no version and no undo step. */
  pinsOnly: z.boolean().optional(),
});
export type Edit = z.infer<typeof edit>;

/** What the window already has of a frame. */
export const knownFrame = z.object({
  id,
  labelId: id.nullable(),
  refitId: id.nullable().default(null),
  changed: z.boolean(),
  measuresStamp: z.string().default(''),
});
export type KnownFrame = z.infer<typeof knownFrame>;

const box = faceJson.shape.box.unwrap();

export const suggestion = z.object({
  frameId: id,
  model: name,
  scheme: z.string(),
  start: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('detect') }),
    z.object({ kind: z.enum(['box', 'mean']), box }),
    z.object({
      kind: z.literal('refit'),
      points: faceJson.shape.landmarks.unwrap().shape.points,
      pins: z.array(z.int().min(0)),
    }),
  ]),
});
export type Suggestion = z.infer<typeof suggestion>;

/** The frame that Annotate shows, and the model under Start from. `visible` are the frames to refit first, in order. */
export const annotatedFrame = suggestion
  .pick({ frameId: true, model: true })
  .extend({ visible: z.array(id).max(1000).default([]) });
export type AnnotatedFrame = z.infer<typeof annotatedFrame>;

/** A face that a person has labelled elsewhere in the dataset. */
export interface TaughtFace {
  media: Media;
  stamp: string;
  label: Landmarks<'stored'>;
  /** Whether it shows the subject that the suggestion is for. */
  sameSubject: boolean;
}

export interface SuggestParams extends PersonalParams {
  /** It changes whenever `personals` do, so the worker can cache the personal model. */
  digest: string;
  media: Media;
  /** It changes whenever the picture may have, so the worker knows when to decode it again. */
  stamp: string;
  /** The scheme of the suggested shapes, which need not be the model's. */
  scheme: Scheme;
  start: Start;
  /** They teach the scheme's points and the dataset's labelling habit, unless there are `personals`. */
  taught?: TaughtFace[];
}

export interface AnnotateJobs {
  /**
   * Suggests shapes for a person to correct, largest first. For a scheme other than the model's, it pulls labelled
   * examples.
   */
  suggest: Job<SuggestParams, Landmarks<'stored'>[], never, Shape<'stored'>>;
  /**
   * Finds the first two successive pictures with a scene cut between them, and gives their indexes or null. It skips
   * unreadable pictures, except the first and the last.
   */
  findCut: Job<{ pictures: Media[] }, [number, number] | null>;
}
