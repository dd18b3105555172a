import { z } from 'zod';
import { POSE_CLASSES } from '../../head-geometry/angles.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { bytesAs, cardSchema, floats, hasSize, placement, quantised } from '../interface/schema.ts';
import { BORDER_POINTS } from './mesh.ts';
import {
  aamSettings,
  DISPLAY_TEXTURE_SIZE,
  POSE_PARAMETERS,
  SCATTER_COMPONENTS,
  VIEW_NAMES,
  type AamModel,
  type AamView,
  type Level,
} from './model.ts';
import { textureLength } from './texture-sampler.ts';

const index = z.int().min(0);
const poseClass = index.lt(POSE_CLASSES.length);
const packed = z.object({ mean: floats, modes: quantised });
const scatter = z.object({ points: floats, shares: z.array(z.number()).max(SCATTER_COMPONENTS) });

const level = z.object({
  plan: z.object({ size: z.int().min(8).max(256).multipleOf(8), edges: z.boolean() }),
  shape: z.object({ mean: floats, modes: z.array(floats) }),
  texture: packed,
  shapeWeight: z.number().positive(),
  update: quantised,
  regressed: z.boolean(),
});

const view = z.object({
  reference: bytesAs(Float64Array).refine((shape) => shape.every((value) => Math.abs(value) <= 1)),
  triangles: z.array(z.tuple([index, index, index])),
  hidden: z.array(index),
  levels: z.array(level).min(1),
  placements: z.object({ frontal: placement, profile: placement }),
  errors: z.object({ fitted: z.number(), lost: z.number() }).refine(({ fitted, lost }) => lost > fitted),
  portrait: packed,
});

const model = z.object({
  settings: aamSettings,
  card: cardSchema.extend({ appearanceViews: z.array(z.enum(VIEW_NAMES)) }),
  views: z.object({ frontal: view, left: view.optional(), right: view.optional() }),
  mirrored: z.boolean(),
  classifier: z.object({
    gamma: z.number().positive(),
    vectors: z.array(floats),
    machines: z.array(z.object({ label: poseClass, weights: floats })).min(1),
  }),
  overview: z.object({ classes: z.array(poseClass), shapes: scatter, textures: scatter }),
});

function levelAgrees({ plan, shape, texture, update }: Level, mesh: AamView): boolean {
  const length = textureLength(mesh, plan);
  return (
    [shape.mean, ...shape.modes].every((vector) => vector.length === mesh.reference.length) &&
    texture.mean.length === length &&
    hasSize(texture.modes, shape.modes.length, length) &&
    hasSize(update, POSE_PARAMETERS + shape.modes.length, length)
  );
}

function viewAgrees(mesh: AamView, points: number): boolean {
  const { reference, triangles, hidden, levels, portrait } = mesh;
  return (
    reference.length === 2 * points &&
    triangles.flat().every((point) => point < points + BORDER_POINTS) &&
    hidden.every((point) => point < points) &&
    levels.every((each) => levelAgrees(each, mesh)) &&
    portrait.mean.length === DISPLAY_TEXTURE_SIZE ** 2 &&
    hasSize(portrait.modes, portrait.modes.scales.length, DISPLAY_TEXTURE_SIZE ** 2)
  );
}

/** The kernels check no bounds, so every size must agree before they see the model. */
function sizesAgree({ card: { scheme }, views, mirrored, classifier, overview }: AamModel): boolean {
  const { pointCount, mirror } = schemeById(scheme);
  return (
    (!mirrored || mirror !== undefined) &&
    Object.values(views).every((each) => viewAgrees(each, pointCount)) &&
    classifier.vectors.every((vector) => vector.length === 2 * pointCount) &&
    classifier.machines.every(({ weights }) => weights.length === classifier.vectors.length) &&
    [overview.shapes, overview.textures].every(
      ({ points }) => points.length === SCATTER_COMPONENTS * overview.classes.length,
    )
  );
}

export const aamSchema: z.ZodType<AamModel> = model.pipe(
  z.custom((parsed) => sizesAgree(parsed as AamModel)),
);
