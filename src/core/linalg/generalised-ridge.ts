import type { Kernels } from '../kernels/kernels.ts';
import { divideByFactorised, factorise } from './cholesky.ts';
import { dot } from './dot.ts';
import { addToDiagonal, assign, copyOf, entries, rowOf, zeroMatrix, type Matrix } from './matrix.ts';
import type { Moments } from './normal-equations.ts';

/** More change no fit that can be measured. */
const STEPS = 6;

/** One row's conjugate gradients. */
interface Search {
  weights: Float32Array;
  residual: Float32Array;
  /** How far each penalty exceeds the typical one. */
  extra: Float32Array;
  direction: Float32Array;
  /** The direction times the plain problem's matrix. It follows from the residuals, so D is never multiplied. */
  image: Float32Array;
  energy: number;
}

/**
 * Ridge regression in which each weight has a penalty of its own: row i of R solves r (D + diag(λᵢ)) = cᵢ.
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
    image: new Float32Array(c.columns),
    energy: Infinity,
  }));
  for (let step = 0; step < STEPS; step++) {
    divideByFactorised(kernels, assign(kernels, preconditioned, residuals), lower);
    searches.forEach((search, i) => advance(search, rowOf(kernels, preconditioned, i)));
  }
  return solution;
}

/** `eased` is the residual, divided by the plain problem's matrix. */
function advance(search: Search, preconditioned: Float32Array): void {
  const { weights, residual, extra, direction, image } = search;
  const energy = dot(residual, preconditioned);
  if (!(energy > 0)) return;
  const carried = energy / search.energy;
  search.energy = energy;
  let curvature = 0;
  for (let j = 0; j < weights.length; j++) {
    direction[j] = preconditioned[j]! + carried * direction[j]!;
    image[j] = residual[j]! + carried * image[j]!;
    curvature += direction[j]! * (image[j]! + extra[j]! * direction[j]!);
  }
  const length = energy / curvature;
  for (let j = 0; j < weights.length; j++) {
    weights[j]! += length * direction[j]!;
    residual[j]! -= length * (image[j]! + extra[j]! * direction[j]!);
  }
}
