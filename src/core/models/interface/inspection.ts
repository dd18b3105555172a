import type { PoseClass } from '../../head-geometry/angles.ts';
import type { Triangle } from '../../image/piecewise-affine.ts';
import type { Face, GreyImage } from '../../records/frame.ts';
import { face68 } from '../../shapes/face-schemes.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { isUnnamed, pointMapping } from '../../shapes/schemes.ts';
import type { Box, Point } from '../../shapes/shape.ts';

/** Grey levels, row by row. The first pixel's centre is at (x, y), and each is `step` wide. */
export interface CanonicalImageData extends Point {
  step: number;
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** A square of histograms, in the patch's pixels. */
export interface HistogramGrid {
  centre: Point;
  cells: number;
  /** Between the centres of cells. */
  pitch: number;
  /** Of each bin: radians, clockwise on screen from the x axis, pointing from dark to light. */
  angles: number[];
  /** Cell by cell in rows, then bin by bin: the features that the regressor is given, from 0 to 1. */
  values: number[];
}

/** What a stage sees around one point. */
export interface Patch {
  /** Whether the stage's regressor reads it. */
  read: boolean;
  side: number;
  point: Point;
  /** Row by row, in grey levels. */
  pixels: number[];
  dx: number[];
  dy: number[];
  grids: HistogramGrid[];
}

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
  /** For a model with several views: the one that fitted this face. A mirrored view shows everything mirrored. */
  view: { name: string; mirrored: boolean } | null;
  /** Whether coarse stages moved x0 from that start. */
  located: boolean;
  confidence: number;
  region: Box;
  stages: { scale: number; align: 'none' | 'rotation' | 'similarity'; points: number[] }[];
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

/** Fits a picture's faces as tracking does, and reports the intermediate results. */
export interface Inspector {
  /** `faces` are the picture's labels, if it has any. */
  load(image: GreyImage, faces: readonly Face[]): void;
  /** Returns null if the picture has no face. */
  answer(request: InspectionRequest): Inspection | null;
}

/** In `face68`: the corners of the brows, the eyes and the mouth. */
const THESIS_TEN = [17, 21, 22, 26, 36, 39, 42, 45, 48, 54];

/** Those of the thesis's ten points that a scheme has. */
export function thesisPoints(scheme: Scheme): number[] {
  const mapping = isUnnamed(scheme) ? undefined : pointMapping(scheme, face68);
  const mapped = THESIS_TEN.map((point) => mapping?.[point] ?? -1).filter((point) => point >= 0);
  return [...new Set([...mapped, ...(scheme.eyeCorners ?? []), ...(scheme.mouthCorners ?? [])])];
}

/** A linear model: the mean, then a row for each mode, one standard deviation long. */
export type Rows = number[][];

export interface ShownView {
  name: string;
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
  warnings: string[];
}
