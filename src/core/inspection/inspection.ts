import type { Alignment } from '../models/sdm/fit/model.ts';
import type { Box } from '../shapes/shape.ts';
import type { CanonicalImageData } from './canonical-image.ts';
import type { Patch } from './patch.ts';

/** Shapes are in face units, and NaN where a point is missing. */
export interface ShapeOnImage {
  image: CanonicalImageData;
  shape: number[];
}

/** x_k of one repeat, in the canonical image of the stage that reads it next. The result is in the last stage's. */
export interface Step extends ShapeOnImage {
  /** From 0. */
  repeat: number;
  /** k: how many of this repeat's stages have been applied. */
  stage: number;
  /** The stage whose image this is, from 0. */
  reader: number;
  label: number[] | null;
  /** Where the points were one step earlier. */
  previous: number[] | null;
  /** The mean distance that they have moved since, in canonical pixels. */
  moved: number | null;
  error: { nme: number; rmse: number } | null;
}

export type Start = 'detector' | 'box' | 'label';

export interface Trace {
  /** How many faces the frame has, and which of them this is. */
  faces: number;
  face: number;
  start: Start;
  /** Whether coarse stages moved x0 from that start. */
  located: boolean;
  confidence: number;
  region: Box;
  stages: { scale: number; align: Alignment; points: number[] }[];
  steps: Step[];
}

export interface Superimposition {
  region: Box;
  mean: number[];
  points: number[];
  /** Clockwise, in radians. */
  angle: number;
  before: ShapeOnImage & { distance: number };
  after: ShapeOnImage & { distance: number };
}

export interface Inspections {
  trace: Trace;
  patch: Patch;
  procrustes: Superimposition;
}
export type Inspection = Inspections[keyof Inspections];

export type InspectionQuery =
  | { kind: 'trace' }
  | { kind: 'patch'; step: number; point: number }
  | { kind: 'procrustes'; step: number; thesisTen: boolean };

export interface InspectionRequest {
  /** Labelled faces first, and the largest first. Past the last face, it means the last. */
  face: number;
  /** J; the default is the model's. */
  repeats?: number;
  question: InspectionQuery;
}
