import type { Rows, ShownScatter } from '../../contracts/inspect.ts';
import { POSE_CLASSES } from '../../core/head-geometry/angles.ts';
import { SCATTER_COMPONENTS, viewsOf, type QuantisedPca, type Scatter } from '../../core/models/aam/model.ts';
import type { Handler } from '../job-context.ts';
import { openAam } from '../models/aam-estimator.ts';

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

export const showAppearance: Handler<'showAppearance'> = async ({ model: name }) => {
  const model = openAam(name);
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
  return { views, shapes: shown(shapes), textures: shown(textures) };
};
