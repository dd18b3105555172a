import type { Frame, Skipped } from '../core/records/frame.ts';
import type { ScanOptions } from '../core/records/scan-options.ts';
import type { Job } from './job.ts';
import type { Picture } from './media.ts';

export interface Preview {
  layouts: string[];
  /** Whether all of the path was read. If not, the counts are of its first frames only. */
  complete: boolean;
  images: number;
  labelled: number;
  /** Frames with a model's unchecked prediction, which `labelled` does not count. */
  predicted: number;
  subjects: number;
  skipped: Skipped[];
  samples: { frame: Frame; picture: Picture }[];
}

export interface PreviewJobs {
  preview: Job<{ path: string; options: ScanOptions; samples: number; maxSide: number }, Preview>;
}
