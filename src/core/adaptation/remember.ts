import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import type { View } from '../features/face-features.ts';
import type { Cascade } from '../sdm/cascade.ts';
import { LABEL_NOISE, type Likeness, type Look } from '../sdm/likeness.ts';
import { lookOf, type Remembered } from '../sdm/memory.ts';
import { stepTo } from '../sdm/stage.ts';
import type { Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { span } from '../shapes/scheme.ts';
import type { Shape } from '../shapes/shape.ts';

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

/**
 * Greville's block update in its kernel form, gains = (K + noise × I)⁻¹ steps, with likeness as the inner
 * product. Each point learns from the faces that have it.
 */
export function remember(likeness: Likeness, misses: readonly Miss[]): Remembered[] {
  if (misses.length === 0) return [];
  likeness.know(misses);
  const shared = new Matrix(misses.map((miss) => likeness.to(miss)));
  const system = Matrix.add(shared, shared.transpose())
    .div(2)
    .add(Matrix.eye(misses.length).mul(LABEL_NOISE));
  const faces = misses.map(({ shape, features }) => ({
    shape,
    features,
    gain: new Float32Array(shape.length),
  }));
  const having = (value: number): number[] =>
    span(0, misses.length - 1).filter((face) => !Number.isNaN(misses[face]!.step[value]));
  const groups = Map.groupBy(span(0, misses[0]!.step.length - 1), (value) => having(value).join());
  for (const values of groups.values()) {
    const rows = having(values[0]!);
    if (rows.length === 0) continue;
    const steps = rows.map((face) => values.map((value) => misses[face]!.step[value]!));
    const gains = new CholeskyDecomposition(system.selection(rows, rows)).solve(new Matrix(steps));
    rows.forEach((face, i) => values.forEach((value, j) => (faces[face]!.gain[value] = gains.get(i, j))));
  }
  return faces;
}
