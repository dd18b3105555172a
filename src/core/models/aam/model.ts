import { z } from 'zod';
import type { Triangle } from '../../image/piecewise-affine.ts';
import type { PcaModel } from '../../linalg/pca.ts';
import type { Quantised } from '../../linalg/quantised.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { Placement } from '../../shapes/placement.ts';
import type { Shape } from '../../shapes/shape.ts';
import { positive, probability, starts } from '../interface/schema.ts';
import type { SvmSet } from './svm.ts';

/** Where the face looks, in the image. Neighbours in this list are neighbouring views. */
export const VIEW_NAMES = ['left', 'frontal', 'right'] as const;
export type ViewName = (typeof VIEW_NAMES)[number];

/** Scale and turn as (s cos θ - 1, s sin θ), then x and y. They come before c in an update. */
export const POSE_PARAMETERS = 4;

export const DISPLAY_TEXTURE_SIZE = 96;
export const SCATTER_COMPONENTS = 3;

export interface TexturePlan {
  /** The side of the shape-free patch in pixels, a multiple of 8. */
  size: number;
  /** Whether edge strengths in eight directions follow the grey levels. */
  edges: boolean;
}

/** A linear model whose modes are kept in 8 bits. */
export interface QuantisedPca {
  mean: Float32Array;
  modes: Quantised;
}

/** One resolution's combined model, x = x̂ + Qs c and g = ĝ + Qg c, with c in standard deviations. */
export interface Level {
  plan: TexturePlan;
  shape: PcaModel;
  texture: QuantisedPca;
  /** Makes shape and texture commensurate: the modes of (w x, g) are orthogonal. */
  shapeWeight: number;
  /** R, in δp = -R r. */
  update: Quantised;
  /** Whether R is a regression on residuals against the shape's likeliest texture, or the published one. */
  regressed: boolean;
}

export interface Mesh {
  /** The mean shape in view units: centred on its bounding box, whose longer side is 1. */
  reference: Shape;
  /** Over the points that the view shows, and the patch's border points, which are numbered after them all. */
  triangles: Triangle[];
}

export interface AamView extends Mesh {
  /** Points that the view places, but does not show. */
  hidden: number[];
  /** Coarse to fine. */
  levels: Level[];
  placements: { frontal: Placement; profile: Placement };
  /** The usual E of a fit that ended on a face, and of one that ended beside it. */
  errors: { fitted: number; lost: number };
  /** Grey levels, finer than fitting needs, for the first modes of the last level. */
  portrait: QuantisedPca;
}

/** Training faces on their first three principal components. */
export interface Scatter {
  /** Rows of 3, in standard deviations. */
  points: Float32Array;
  /** Each component's share of the variance. */
  shares: number[];
}

/** The constants that an AAM's fits depend on. Training copies them into the model. */
export const aamSettings = z.object({
  /** The step sizes κ of the line search. */
  stepSizes: z.array(positive).max(16),
  maxIterations: z.record(z.enum(['regressed', 'published']), z.int().min(0).max(1000)),
  /** The search stops when an iteration lowers E by less than this share. */
  minImprovement: probability,
  /** The limit on c, in standard deviations. */
  modeLimit: positive,
  /** The starts to try in a box that is not the Viola-Jones detector's. */
  boxStarts: starts.min(1),
  /** A head that is turned less than this toward a side, in degrees, is not tried with that side's view. */
  minSideYaw: z.number(),
  /** Confidence is a logistic function of the relative error plus a penalty on extreme parameters, as walls need. */
  confidence: z.object({ midpoint: z.number(), steepness: positive, priorWeight: z.number() }),
});

export type AamSettings = z.infer<typeof aamSettings>;

export interface AamModel {
  card: ModelCard;
  settings: AamSettings;
  views: Partial<Record<ViewName, AamView>> & { frontal: AamView };
  /** Whether the right view is the left one, seen in a mirror. */
  mirrored: boolean;
  /** Over shapes aligned to the frontal view's reference. Its labels are places in `POSE_CLASSES`. */
  classifier: SvmSet;
  overview: { classes: number[]; shapes: Scatter; textures: Scatter };
}

export interface NamedView {
  name: ViewName;
  model: AamView;
  mirrored: boolean;
}

/** From left to right. */
export function viewsOf({ views, mirrored }: Pick<AamModel, 'views' | 'mirrored'>): NamedView[] {
  return VIEW_NAMES.flatMap((name) => {
    const inMirror = mirrored && name === 'right';
    const model = views[inMirror ? 'left' : name];
    return model ? [{ name, model, mirrored: inMirror }] : [];
  });
}
