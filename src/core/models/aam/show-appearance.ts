import { POSE_CLASSES } from '../../head-geometry/angles.ts';
import type { ModelCard } from '../../records/model-card.ts';
import type { Rows, ShownAppearance, ShownScatter } from '../interface/inspection.ts';
import {
  SCATTER_COMPONENTS,
  VIEW_NAMES,
  viewsOf,
  type AamModel,
  type QuantisedPca,
  type Scatter,
} from './model.ts';
import { MIN_PROFILES } from './presets.ts';

/** Keeps the answer short. */
function rounded(value: number): number {
  return Math.round(1000 * value) / 1000;
}

function unpacked({ mean, modes: { scales, values } }: QuantisedPca): Rows {
  const modes = Array.from(scales, (scale, k) =>
    Array.from(values.subarray(k * mean.length, (k + 1) * mean.length), (value) => rounded(scale * value)),
  );
  return [Array.from(mean, rounded), ...modes];
}

/** The modes of each view, and the training faces on their principal components. */
export function showAppearance(model: AamModel): ShownAppearance {
  const { classes, shapes, textures } = model.overview;
  const shown = ({ points, shares }: Scatter): ShownScatter => ({
    shares,
    points: classes.map((label, i) => ({
      poseClass: POSE_CLASSES[label]!,
      components: Array.from(points.subarray(SCATTER_COMPONENTS * i, SCATTER_COMPONENTS * (i + 1)), rounded),
    })),
  });
  const views = viewsOf(model).map(({ model: { reference, triangles, levels, portrait }, ...view }) => {
    const { mean, modes } = levels.at(-1)!.shape;
    const shape = [mean, ...modes.slice(0, portrait.modes.scales.length)].map((row) => [...row]);
    return { ...view, reference: [...reference], triangles, shape, portrait: unpacked(portrait) };
  });
  return { views, shapes: shown(shapes), textures: shown(textures), warnings: missingViews(model.card) };
}

/** Gives a warning for a model that lacks a side view. */
export function missingViews({ appearanceViews: views }: ModelCard): string[] {
  const missing = VIEW_NAMES.filter((name) => !views?.includes(name));
  if (missing.length === 0) return [];
  return [
    `This model has no ${missing.join(' or ')} view, so it will not fit such profiles. ` +
      `A side view needs ${MIN_PROFILES} labelled faces turned by more than 52.5°, mirror images included.`,
  ];
}
