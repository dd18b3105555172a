import type { WarpedImage } from '../../../features/face-features.ts';
import type { Cascade } from '../fit/cascade.ts';
import {
  covarianceOf,
  COMPONENT_COUNT,
  type ResidualKernel,
  type FaceDescriptor,
} from '../fit/residual-kernel.ts';
import { describeFace, type Exemplar } from '../fit/residual-gaussian-process.ts';
import { stepTo } from '../fit/stage.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import { span } from '../../../shapes/scheme.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { solveMixture, type Covariance } from './residual-mixture.ts';

/** In face units. A larger error is a failed fit, which says little about the next face. */
const MAX_RESIDUAL = 0.25;

/** How a face looked, and the step from the model's fit to its label. Missing points have none. */
export interface FitResidual extends FaceDescriptor {
  step: Shape;
}

export function residualOf(cascade: Cascade, view: WarpedImage, start: Affine, label: Shape): FitResidual {
  const { meanShape, card } = cascade.model;
  const { shape } = cascade.fit(view, start, card.repeats);
  const step = stepTo(label, { shape, frame: fitSimilarity(meanShape, shape) });
  for (let i = 0; i < step.length; i += 2) {
    const share = Math.min(1, MAX_RESIDUAL / Math.hypot(step[i]!, step[i + 1]!));
    step.set([share * step[i]!, share * step[i + 1]!], i);
  }
  return { ...describeFace(shape, cascade.stages.at(-1)!.extractor.features.slice(), meanShape), step };
}

/** Each region learns by itself, and each of its points from the faces that have it. */
export function regressResiduals(kernel: ResidualKernel, residuals: readonly FitResidual[]): Exemplar[] {
  if (residuals.length === 0) return [];
  kernel.setExemplars(residuals);
  const { length } = residuals[0]!.step;
  const ties = residuals.map((residual) => kernel.evaluate(residual));
  const faces = residuals.map(({ shape, features }) => ({
    shape,
    features,
    gain: new Float32Array(COMPONENT_COUNT * length),
  }));
  const having = (coordinate: number): number[] =>
    span(0, residuals.length - 1).filter((face) => !Number.isNaN(residuals[face]!.step[coordinate]));
  kernel.regions.forEach(({ coordinates }, region) => {
    for (const group of Map.groupBy(coordinates, (coordinate) => having(coordinate).join()).values()) {
      const rows = having(group[0]!);
      if (rows.length === 0) continue;
      const steps = rows.map((face) => group.map((coordinate) => residuals[face]!.step[coordinate]!));
      const covariance: Covariance = (i, j, spread) =>
        covarianceOf(ties[rows[i]!]![region]!, rows[j]!, spread);
      solveMixture(steps, covariance).forEach((gains, tie) =>
        rows.forEach((face, i) =>
          group.forEach((coordinate, j) => (faces[face]!.gain[tie * length + coordinate] = gains.get(i, j))),
        ),
      );
    }
  });
  return faces;
}
