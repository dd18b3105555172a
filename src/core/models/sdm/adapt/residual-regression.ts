// Fits the residual Gaussian process to a subject's faces. The residuals of each region are modelled as a mixture of
// four Gaussian processes: small errors, failed fits, a consistent bias, and the closely agreeing labels of a teacher
// model. Each solution is Greville's block update in its kernel (dual) form.
import { CholeskyDecomposition, Matrix, type AbstractMatrix } from 'ml-matrix';
import type { WarpedImage } from '../../../features/face-features.ts';
import { sum } from '../../../numbers.ts';
import type { Affine } from '../../../shapes/affine.ts';
import { span } from '../../../shapes/scheme.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { fitAt, stepTo } from '../fit/cascade.ts';
import type { Exemplar } from '../fit/model.ts';
import type { SdmPredictor } from '../fit/predictor.ts';
import { describeFace } from '../fit/residual-gaussian-process.ts';
import { covarianceOf, type FaceDescriptor, type ResidualKernel } from '../fit/residual-kernel.ts';
import { COMPONENT_COUNT, type SdmSettings } from '../fit/settings.ts';

/** The unit of the mixture's variances, in squared face units. */
const VARIANCE_UNIT = 0.01 ** 2;

export interface FitResidual extends FaceDescriptor {
  /** (2p): the step from the model's fit to the label, which is NaN at missing points. */
  step: Shape;
}

export function residualOf(
  predictor: SdmPredictor,
  image: WarpedImage,
  start: Affine,
  label: Shape,
): FitResidual {
  const { meanShape, card, settings } = predictor.model;
  const { shape } = predictor.fit(image, start, card.repeats);
  const step = stepTo(label, fitAt(shape, meanShape));
  for (let i = 0; i < step.length; i += 2) {
    const share = Math.min(1, settings.residuals.maxResidual / Math.hypot(step[i]!, step[i + 1]!));
    step.set([share * step[i]!, share * step[i + 1]!], i);
  }
  return { ...describeFace(shape, predictor.stages.at(-1)!.extractor.features.slice(), meanShape), step };
}

/**
 * Solves (K + noise × I)⁻¹ `targets` for each process of the mixture, and averages the solutions by their posterior
 * probabilities. It returns a (faces × coordinates) matrix, like `targets`, for each kernel component.
 */
function solveMixture(
  mixture: SdmSettings['residuals']['mixture'],
  targets: Matrix,
  covariance: (face: number, other: number, variances: number[]) => number,
): AbstractMatrix[] {
  const { rows, columns } = targets;
  const processes = mixture.map(({ variances, noise, logOdds }) => {
    const system = new Matrix(rows, rows);
    for (let i = 0; i < rows; i++) {
      for (let j = 0; j < i; j++) system.set(i, j, covariance(i, j, variances)).set(j, i, system.get(i, j));
      system.set(i, i, sum(variances) + noise);
    }
    const cholesky = new CholeskyDecomposition(system);
    const solution = cholesky.solve(targets);
    // The errors of a region's points are correlated, so all their coordinates count as one observation.
    const mahalanobis = solution.dot(targets) / columns / VARIANCE_UNIT;
    const halfLogDeterminant = sum(cholesky.lowerTriangularMatrix.diag().map(Math.log));
    return { variances, solution, logOdds: logOdds - mahalanobis / 2 - halfLogDeterminant };
  });
  const best = Math.max(...processes.map(({ logOdds }) => logOdds));
  const odds = processes.map(({ logOdds }) => Math.exp(logOdds - best));
  return span(0, COMPONENT_COUNT - 1).map((c) =>
    processes.reduce(
      (gains, { variances, solution }, i) =>
        gains.add(Matrix.mul(solution, (variances[c]! * odds[i]!) / sum(odds))),
      Matrix.zeros(rows, columns),
    ),
  );
}

/** Each region is solved by itself, and each of its points from the faces whose labels have that point. */
export function regressResiduals(kernel: ResidualKernel, residuals: readonly FitResidual[]): Exemplar[] {
  if (residuals.length === 0) return [];
  kernel.setExemplars(residuals);
  const { length } = residuals[0]!.step;
  const values = residuals.map((residual) => kernel.evaluate(residual));
  const gains = residuals.map(() => new Float32Array(COMPONENT_COUNT * length));
  const having = (coordinate: number): number[] =>
    span(0, residuals.length - 1).filter((face) => !Number.isNaN(residuals[face]!.step[coordinate]));
  kernel.regions.forEach(({ coordinates }, region) => {
    for (const group of Map.groupBy(coordinates, (coordinate) => having(coordinate).join()).values()) {
      const rows = having(group[0]!);
      if (rows.length === 0) continue;
      const steps = rows.map((face) => group.map((coordinate) => residuals[face]!.step[coordinate]!));
      const solutions = solveMixture(kernel.settings.mixture, new Matrix(steps), (i, j, variances) =>
        covarianceOf(values[rows[i]!]![region]!, rows[j]!, variances),
      );
      for (const [c, solution] of solutions.entries())
        for (const [i, face] of rows.entries())
          group.forEach((coordinate, j) => (gains[face]![c * length + coordinate] = solution.get(i, j)));
    }
  });
  return residuals.map(({ shape, features }, face) => ({ shape, features, gain: gains[face]! }));
}
