import type { Kernels } from '../kernels/kernels.ts';
import { Random } from '../random.ts';
import { divideByTranspose, factorise } from './cholesky.ts';
import {
  addToDiagonal,
  assign,
  copyOf,
  diagonalOf,
  entries,
  product,
  transposed,
  zeroMatrix,
  type Matrix,
} from './matrix.ts';

/** A symmetric positive semi-definite matrix, given only through its products. */
export interface Operator {
  size: number;
  trace: number;
  /** The matrix times `columns`. */
  times(columns: Matrix): Matrix;
}

/** A matrix approximated as Fᵀ F + rest × I. */
export interface LowRank {
  factor: Matrix;
  rest: number;
}

/** What rounding adds to an operator's products, as a share of the largest. */
const PRODUCT_NOISE = 4e-6;

export function operatorOf(kernels: Kernels, symmetric: Matrix): Operator {
  return {
    size: symmetric.rows,
    trace: diagonalOf(kernels, symmetric).reduce((sum, value) => sum + value),
    times: (columns) => product(kernels, symmetric, columns),
  };
}

/** Shifts the diagonal a little, so that Cholesky factorisation survives rounding and rank deficiency. */
function factoriseShifted(kernels: Kernels, gram: Matrix, noise = 1e-12): Matrix {
  const diagonal = diagonalOf(kernels, gram);
  const floor = noise * Math.max(...diagonal, 1e-12);
  addToDiagonal(kernels, gram, (i) => 1e-6 * gram.rows * Math.abs(diagonal[i]!) + floor);
  return factorise(kernels, gram);
}

/** Shifted Cholesky QR. Each pass corrects the error that the last one's shift left. */
function orthonormalise(kernels: Kernels, columns: Matrix): Matrix {
  for (let pass = 0; pass < 3; pass++) {
    using _ = kernels.heap.scope();
    divideByTranspose(
      kernels,
      columns,
      factoriseShifted(kernels, product(kernels, transposed(columns), columns)),
    );
  }
  return columns;
}

/** Orthonormal columns that nearly span the `rank` leading eigenvectors, by subspace iteration. */
export function leadingSubspace(
  kernels: Kernels,
  operator: Operator,
  rank: number,
  iterations: number,
): Matrix {
  const basis = zeroMatrix(kernels, operator.size, Math.min(rank, operator.size));
  const random = new Random(rank);
  entries(kernels, basis).forEach((_, i, values) => (values[i] = random.within(1)));
  for (let iteration = 0; iteration < iterations; iteration++) {
    using _ = kernels.heap.scope();
    orthonormalise(kernels, assign(kernels, basis, operator.times(basis)));
  }
  return basis;
}

/** Nyström's approximation on the leading subspace; the trace that it misses is spread over the rest. */
export function lowRankOf(kernels: Kernels, operator: Operator, rank: number): LowRank {
  const basis = leadingSubspace(kernels, operator, rank, 2);
  const image = operator.times(basis);
  const projected = product(kernels, transposed(basis), image);
  divideByTranspose(kernels, image, factoriseShifted(kernels, projected, PRODUCT_NOISE));
  const captured = entries(kernels, image).reduce((sum, value) => sum + value * value, 0);
  const rest = Math.max(0, operator.trace - captured) / Math.max(1, operator.size - basis.columns);
  return { factor: copyOf(kernels, transposed(image)), rest };
}
