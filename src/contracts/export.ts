import type { Frame, Skipped } from '../core/records/frame.ts';
import type { FrameSource, Job } from './job.ts';

export const exportFormats = ['pts', 'imglab', 'coco', 'cvat', 'ljson', 'csv'] as const;
export type ExportFormat = (typeof exportFormats)[number];

export interface ExportParams {
  source: FrameSource;
  format: ExportFormat;
  out: string;
  overwrite?: boolean;
}

export interface ExportResult {
  frames: number;
  faces: number;
  /** Sentences about what the format could not hold, and about which coordinate system was used. */
  notes: string[];
  skipped: Skipped[];
}

export interface CropParams {
  source: FrameSource;
  kind: 'faces' | 'eyes';
  out: string;
  /** The crop's width in pixels. */
  size?: number;
  overwrite?: boolean;
}

export interface ExportJobs {
  export: Job<ExportParams, ExportResult, never, Frame>;
  crops: Job<CropParams, ExportResult, never, Frame>;
}
