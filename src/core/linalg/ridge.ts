import type { Kernels } from '../kernels/kernels.ts';
import { divideBySymmetric } from './cholesky.ts';
import { addToDiagonal, copyOf, product, transposed, type Matrix } from './matrix.ts';
import type { Moments } from './normal-equations.ts';
import { leadingSubspace, operatorOf } from './subspace.ts';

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
