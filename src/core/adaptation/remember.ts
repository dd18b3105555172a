import type { View } from '../features/face-features.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { covarianceOf, TIE_COUNT, type Likeness, type Look } from '../sdm/likeness.ts';
import { lookOf, type Remembered } from '../sdm/memory.ts';
import { stepTo } from '../sdm/stage.ts';
import type { Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { span } from '../shapes/scheme.ts';
import type { Shape } from '../shapes/shape.ts';
import { explain, type Covariance } from './explain.ts';

/** In face units. A larger error is a failed fit, which says little about the next face. */
const MOST_MISS = 0.25;

/** How a face looked, and the step from the model's fit to its label. Missing points have none. */
export interface Miss extends Look {
  step: Shape;
}

export function missOf(cascade: Cascade, view: View, start: Affine, label: Shape): Miss {
  const { meanShape, card } = cascade.model;
  const { shape } = cascade.fit(view, start, card.repeats);
  const step = stepTo(label, { shape, frame: fitSimilarity(meanShape, shape) });
  for (let i = 0; i < step.length; i += 2) {
    const share = Math.min(1, MOST_MISS / Math.hypot(step[i]!, step[i + 1]!));
    step.set([share * step[i]!, share * step[i + 1]!], i);
  }
  return { ...lookOf(shape, cascade.stages.at(-1)!.observer.features.slice(), meanShape), step };
}

/** Each region learns by itself, and each of its points from the faces that have it. */
export function remember(likeness: Likeness, misses: readonly Miss[]): Remembered[] {
  if (misses.length === 0) return [];
  likeness.know(misses);
  const { length } = misses[0]!.step;
  const ties = misses.map((miss) => likeness.to(miss));
  const faces = misses.map(({ shape, features }) => ({
    shape,
    features,
    gain: new Float32Array(TIE_COUNT * length),
  }));
  const having = (coordinate: number): number[] =>
    span(0, misses.length - 1).filter((face) => !Number.isNaN(misses[face]!.step[coordinate]));
  likeness.regions.forEach(({ coordinates }, region) => {
    for (const group of Map.groupBy(coordinates, (coordinate) => having(coordinate).join()).values()) {
      const rows = having(group[0]!);
      if (rows.length === 0) continue;
      const steps = rows.map((face) => group.map((coordinate) => misses[face]!.step[coordinate]!));
      const covariance: Covariance = (i, j, spread) =>
        covarianceOf(ties[rows[i]!]![region]!, rows[j]!, spread);
      explain(steps, covariance).forEach((gains, tie) =>
        rows.forEach((face, i) =>
          group.forEach((coordinate, j) => (faces[face]!.gain[tie * length + coordinate] = gains.get(i, j))),
        ),
      );
    }
  });
  return faces;
}
