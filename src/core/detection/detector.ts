import type { HeadDetector } from './head-detector.ts';
import type { ViolaJones } from './viola-jones.ts';

/** The two ways of finding faces. */
export interface Detector {
  /** For the published methods, and for the boxes that training starts from. */
  readonly violaJones: ViolaJones;
  readonly heads: HeadDetector;
}
