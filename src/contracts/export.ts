import { z } from 'zod';
import type { Camera } from '../core/measures/eyes/normalised-eye.ts';
import type { DetailedFrame, Frame, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';

export const exportFormats = [
  'pts',
  'imglab',
  'coco',
  'cvat',
  'ljson',
  'csv',
  'yolo',
  'deeplabcut',
  'cvat-video',
] as const;
export type ExportFormat = (typeof exportFormats)[number];

export interface ExportParams {
  source: FrameSource;
  format: ExportFormat;
  out: string;
  overwrite?: boolean;
  /** Copy the pictures and video frames too. `out` is then a folder in every format. */
  pictures?: boolean;
  /** The text of a release's data sheet. `out` is then a folder, and names no path outside itself. */
  dataSheet?: string;
}

/** YOLO-pose and DeepLabCut find a picture by its place in their own folders, so they always need copies. */
export function copiesPictures({ format, pictures }: { format: string; pictures?: boolean }): boolean {
  return Boolean(pictures) || format === 'yolo' || format === 'deeplabcut';
}

export interface ExportResult {
  frames: number;
  faces: number;
  /** Sentences about what the format could not hold, and about which coordinate system was used. */
  notes: string[];
  skipped: Skipped[];
  /** Of the names and bytes of a release's files. */
  digest?: string;
}

/** The focal lengths and the principal point, in stored pixels. */
const camera = z.object({
  fx: z.number().positive(),
  fy: z.number().positive(),
  cx: z.number(),
  cy: z.number(),
});

export const CAMERA_HELP =
  'Give fx,fy,cx,cy in pixels, or the nine numbers of the camera matrix, row by row.';

export function parseCameraMatrix(text: string): Camera | undefined {
  const numbers = (text.match(/[^\s,;[\]]+/g) ?? []).map(Number);
  const isMatrix = numbers.length === 9 && [1, 3, 6, 7].every((at) => numbers[at] === 0) && numbers[8] === 1;
  const [fx, fy, cx, cy, extra] = isMatrix ? [0, 4, 2, 5].map((at) => numbers[at]) : numbers;
  return extra === undefined ? camera.safeParse({ fx, fy, cx, cy }).data : undefined;
}

export const eyeAlignments = ['pose', 'corners'] as const;

export const cropOptions = z.object({
  kind: z.enum(['faces', 'eyes']),
  /** The crop's width in pixels. */
  size: z.int().min(8).max(2048).optional(),
  /** These two are for eyes. The default is `pose`. */
  align: z.enum(eyeAlignments).optional(),
  camera: camera.optional(),
});
export type CropOptions = z.infer<typeof cropOptions>;

export interface CropParams extends CropOptions {
  source: FrameSource;
  out: string;
  overwrite?: boolean;
  /** How to find the faces of frames that have no label. Without it, they are left out. */
  tracking?: {
    model: string;
    faces: 'largest' | 'all';
    /** Whether predictions that lie beside the files are made anew, since the user has said how to track. */
    anew?: boolean;
  };
}

export interface ExportJobs {
  export: Job<ExportParams, ExportResult, never, DetailedFrame>;
  crops: Job<CropParams, ExportResult, never, Frame>;
}
