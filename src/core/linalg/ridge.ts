// Ridge regression from the moments D = A Aᵀ (n × n) and C = Y Aᵀ (outputs × n). Each solver returns R (outputs × n).
import type { Kernels } from '../kernels/kernels.ts';
import { divideByFactorised, divideBySymmetric, factorise } from './cholesky.ts';
import { dot } from './dot.ts';
import {
  addToDiagonal,
  assign,
  copyOf,
  entries,
  product,
  rowOf,
  transposed,
  zeroMatrix,
  type Matrix,
} from './matrix.ts';
import type { Moments } from './normal-equations.ts';
import { leadingSubspace, operatorOf } from './subspace.ts';

/** Further steps make no measurable difference to a fit. */
const CONJUGATE_GRADIENT_STEPS = 6;

/** The state of conjugate gradients for one row of R. */
interface Search {
  weights: Float32Array;
  residual: Float32Array;
  /** How far each penalty exceeds the typical one. */
  extra: Float32Array;
  direction: Float32Array;
  /** The direction times the plain problem's matrix. It follows from the residuals, so D is never multiplied. */
  mapped: Float32Array;
  energy: number;
}

/**
 * Generalised ridge regression, with a penalty for each weight: row i of R solves r (D + diag(λᵢ)) = cᵢ.
 * All rows take conjugate gradient steps together, preconditioned by the plain problem with a typical penalty.
 */
export function solveGeneralisedRidge(kernels: Kernels, { c, d }: Moments, penalties: Matrix): Matrix {
  const solution = zeroMatrix(kernels, c.rows, c.columns);
  const all = entries(kernels, penalties);
  const typical = Math.exp(all.reduce((sum, penalty) => sum + Math.log(penalty), 0) / all.length);
  using _ = kernels.heap.scope();
  const lower = copyOf(kernels, d);
  addToDiagonal(kernels, lower, () => typical);
  factorise(kernels, lower);
  const residuals = copyOf(kernels, c);
  const preconditioned = zeroMatrix(kernels, c.rows, c.columns);
  const searches = Array.from({ length: c.rows }, (_, i) => ({
    weights: rowOf(kernels, solution, i),
    residual: rowOf(kernels, residuals, i),
    extra: rowOf(kernels, penalties, i).map((penalty) => penalty - typical),
    direction: new Float32Array(c.columns),
    mapped: new Float32Array(c.columns),
    energy: Infinity,
  }));
  for (let step = 0; step < CONJUGATE_GRADIENT_STEPS; step++) {
    divideByFactorised(kernels, assign(kernels, preconditioned, residuals), lower);
    searches.forEach((search, i) => advance(search, rowOf(kernels, preconditioned, i)));
  }
  return solution;
}

/** Takes one step. The preconditioned residual is the residual divided by the plain problem's matrix. */
function advance(search: Search, preconditioned: Float32Array): void {
  const { weights, residual, extra, direction, mapped } = search;
  const energy = dot(residual, preconditioned);
  if (!(energy > 0)) return;
  const beta = energy / search.energy;
  search.energy = energy;
  let curvature = 0;
  for (let j = 0; j < weights.length; j++) {
    direction[j] = preconditioned[j]! + beta * direction[j]!;
    mapped[j] = residual[j]! + beta * mapped[j]!;
    curvature += direction[j]! * (mapped[j]! + extra[j]! * direction[j]!);
  }
  const length = energy / curvature;
  for (let j = 0; j < weights.length; j++) {
    weights[j]! += length * direction[j]!;
    residual[j]! -= length * (mapped[j]! + extra[j]! * direction[j]!);
  }
}

/** R = C (D + λI)⁻¹. */
export function solveRidge(kernels: Kernels, { c, d }: Moments, lambda: number): Matrix {
  const penalised = copyOf(kernels, d);
  addToDiagonal(kernels, penalised, () => lambda);
  return divideBySymmetric(kernels, copyOf(kernels, c), penalised);
}

/** Ridge regression on the features' principal components, folded back so that it applies to raw features. */
export function solveRidgeOnComponents(
  kernels: Kernels,
  { c, d }: Moments,
  lambda: number,
  components: number,
): Matrix {
  // D is not centred, so one more direction is spent on the mean.
  const basis = leadingSubspace(kernels, operatorOf(kernels, d), components + 1, 4);
  const reduced = {
    c: product(kernels, c, basis),
    d: product(kernels, transposed(basis), product(kernels, d, basis)),
  };
  return product(kernels, solveRidge(kernels, reduced, lambda), transposed(basis));
}
