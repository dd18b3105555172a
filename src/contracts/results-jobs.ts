import type { Face, Frame, Skipped } from '../core/records/frame.ts';
import type { ScanOptions } from '../core/records/scan-options.ts';
import type { Job } from './job.ts';

export interface MatchedResult {
  frameId: number;
  faces: Face[];
  /** These are further faces of the frame; otherwise they replace what it was given before. */
  more: boolean;
}

export type ResultRow = MatchedResult | { skipped: Skipped };

export interface ResultsJobs {
  /** Reads another tool's results, which need no images beside them, and matches them to the input's frames. */
  matchResults: Job<{ path: string; options: ScanOptions }, { formats: string[] }, ResultRow, Frame>;
}
