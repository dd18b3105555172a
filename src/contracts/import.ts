import type { Frame, Skipped } from '../core/records/frame.ts';
import type { ScanOptions } from '../core/records/scan-options.ts';
import type { ExportParams, ExportResult } from './export.ts';
import type { Job } from './job.ts';

/** A frame with the size, modification time and checksum of its media file. */
export interface ScannedFrame extends Frame {
  bytes: number;
  modifiedMs: number;
  checksum?: number;
}

export type ScanRow = { frame: ScannedFrame } | { skipped: Skipped };

export interface ScanResult {
  /** The absolute folder that frame names start from. */
  root: string;
  layouts: string[];
  /** The label files, or folders of them, that were used from outside the scanned path. */
  labelFiles: string[];
}

/** A table that the user wrote, such as tags by subject. */
export interface Table {
  columns: string[];
  rows: string[][];
}

export interface FileJobs {
  /** `passOver` lists files that ended an earlier scan's process; they are skipped unread. */
  scan: Job<{ path: string; options?: ScanOptions; passOver?: string[] }, ScanResult, ScanRow>;
  export: Job<ExportParams, ExportResult, never, Frame>;
  /** The header is the first row that holds one of `keyColumns`, in any letter case. */
  readTable: Job<{ path: string; keyColumns: string[] }, Table>;
}
