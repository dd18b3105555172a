import type { Inspection, InspectionRequest } from '../core/inspection/inspection.ts';
import type { Face, Media } from '../core/records/frame.ts';
import type { Job } from './job.ts';

export interface InspectParams extends InspectionRequest {
  media: Media;
  /** Differs whenever the picture may. */
  stamp: string;
  model: string;
  /** The frame's label. */
  faces: Face[];
}

export interface InspectJobs {
  /** Null if the frame has no face that the detector finds or the label gives. */
  inspect: Job<InspectParams, Inspection | null>;
}
