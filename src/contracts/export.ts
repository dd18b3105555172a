import type { Skipped } from '../core/records/frame.ts';
import type { FrameSource } from './job.ts';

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
  /** What the format could not hold, and which frame the coordinates are in; a sentence each. */
  notes: string[];
  skipped: Skipped[];
}
