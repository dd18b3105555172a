import type { Inspection, InspectionRequest, ShownAppearance } from '../core/models/interface/inspection.ts';
import type { Face, Media } from '../core/records/frame.ts';
import type { Job } from './job.ts';

export interface InspectParams extends InspectionRequest {
  media: Media;
  /** It changes whenever the picture may have. */
  stamp: string;
  model: string;
  /** The frame's label. */
  faces: Face<'stored'>[];
}

export interface InspectJobs {
  /** Null if the frame has no face that the detector finds or the label gives. */
  inspect: Job<InspectParams, Inspection | null>;
  showAppearance: Job<{ model: string }, ShownAppearance>;
}
