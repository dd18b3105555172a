import { z } from 'zod';
import type { Finding } from '../core/audit/finding.ts';
import type { Frame, Landmarks, Media, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';
import { frameFilter, name, path } from './library.ts';
import { DEFAULT_MODEL } from './models.ts';

/** An audit keeps this many of its worst labels. */
export const MOST_SUSPECTS = 100_000;

const table = z.object({ path, overwrite: z.boolean().default(false) });

export const auditOptions = z.object({
  /** List this many of the worst labels, suspect or not, in place of the suspects. */
  top: z.int().min(1).max(MOST_SUSPECTS).optional(),
  /** A CSV file for the list. */
  out: table.optional(),
});

export const nextOptions = z.object({
  count: z.int().min(1).max(100).default(8),
  /** Suggests `count` frames for each subject, and not `count` in all. */
  each: z.boolean().default(false),
  /** Choose as if no frame had a label yet. */
  ignoreLabels: z.boolean().default(false),
});

const selection = { filter: frameFilter, model: name.default(DEFAULT_MODEL) };
export const auditRequest = auditOptions.extend(selection);
export const nextRequest = nextOptions.extend(selection);

export interface AuditedFrame extends Frame {
  /** The annotation bias is estimated separately for each dataset. */
  dataset?: number;
  /** Faces that help to estimate the annotation bias, but are not to be listed. */
  unlisted?: number[];
}

/** One picture in a list. */
export interface Listed {
  id?: number;
  file: string;
  /** In a video, counted from 1. */
  frame?: number;
}

export interface Suspect extends Listed, Finding {
  /** Counted from 0, among the frame's faces. */
  face: number;
}

export interface AuditResult {
  /** Labels that were examined. */
  faces: number;
  suspects: number;
  /** Labels of heads turned too far for the model, or with no point that it or enough other labels have. */
  unchecked: number;
  skipped: Skipped[];
}

export interface NextFrame extends Listed {
  subject?: string;
  /** How many of the subject's unlabelled frames are more like it than like any other pick or labelled frame. */
  standsFor: number;
  /** The NME that the model expects of its fit. */
  error: number;
}

export interface NextResult {
  /** The most useful first. */
  picks: NextFrame[];
  /** Frames that were looked at, and in which no face was found. */
  faceless: number;
  skipped: Skipped[];
}

/** A model's estimate of how well a face's points fit. A point that the model does not have is null. */
export interface FaceQuality {
  confidence: number;
  error: number;
  pointConfidence: (number | null)[];
}

export interface ReviewJobs {
  /** The rows are the list, worst first. */
  audit: Job<
    z.infer<typeof auditOptions> & { source: FrameSource; model: string },
    AuditResult,
    Suspect,
    AuditedFrame
  >;
  nextFrames: Job<
    z.infer<typeof nextOptions> & { source: FrameSource; model: string },
    NextResult,
    never,
    Frame
  >;
  /** Null if the model has none of the points. */
  fitQuality: Job<
    { media: Media; stamp: string; model: string; landmarks: Landmarks<'stored'> },
    FaceQuality | null
  >;
}
