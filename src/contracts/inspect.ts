import type { PoseClass } from '../core/head-geometry/angles.ts';
import type { Triangle } from '../core/image/piecewise-affine.ts';
import type { ViewName } from '../core/models/aam/model.ts';
import type { Inspection, InspectionRequest } from '../core/models/interface/inspection.ts';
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

/** A linear model: the mean, then a row for each mode, one standard deviation long. */
export type Rows = number[][];

export interface ShownView {
  name: ViewName;
  /** Whether to draw it mirrored. */
  mirrored: boolean;
  reference: number[];
  triangles: Triangle[];
  shape: Rows;
  /** Standardised grey levels. */
  portrait: Rows;
}

export interface ShownScatter {
  points: { poseClass: PoseClass; components: number[] }[];
  /** Each component's share of the variance. */
  shares: number[];
}

export interface ShownAppearance {
  views: ShownView[];
  shapes: ShownScatter;
  textures: ShownScatter;
}

export interface InspectJobs {
  /** Null if the frame has no face that the detector finds or the label gives. */
  inspect: Job<InspectParams, Inspection | null>;
  showAppearance: Job<{ model: string }, ShownAppearance>;
}
