import { InputError } from '../errors.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { block, multiplyAdd, transposed, type Matrix } from './matrix.ts';

/** Larger problems are halved, which leaves nearly all the work to the matrix product. */
const LEAF = 64;

function quarters(matrix: Matrix): Record<'first' | 'below' | 'second', Matrix> {
  const head = 8 * Math.ceil(matrix.rows / 16);
  const tail = matrix.rows - head;
  return {
    first: block(matrix, 0, 0, head, head),
    below: block(matrix, head, 0, tail, head),
    second: block(matrix, head, head, tail, tail),
  };
}

function splitColumns(x: Matrix, head: number): [Matrix, Matrix] {
  return [block(x, 0, 0, x.rows, head), block(x, 0, head, x.rows, x.columns - head)];
}

/** Replaces the lower triangle of a symmetric matrix by L, where L Lᵀ is the matrix. */
export function factorise(kernels: Kernels, matrix: Matrix): Matrix {
  if (matrix.rows <= LEAF) {
    if (kernels.factorBlock(matrix.address, matrix.rowStride, matrix.rows)) return matrix;
    throw new InputError('The regression has no stable solution with these settings: regularise it more.');
  }
  const { first, below, second } = quarters(matrix);
  divideByTranspose(kernels, below, factorise(kernels, first));
  factorise(kernels, multiplyAdd(kernels, second, below, transposed(below), { scale: -1, lowerOnly: true }));
  return matrix;
}

/** x := x L⁻ᵀ. */
export function divideByTranspose(kernels: Kernels, x: Matrix, lower: Matrix): Matrix {
  if (lower.rows <= LEAF) {
    kernels.forwardSubstitute(lower.address, lower.rowStride, lower.rows, x.address, x.rowStride, x.rows);
    return x;
  }
  const { first, below, second } = quarters(lower);
  const [head, tail] = splitColumns(x, first.rows);
  divideByTranspose(kernels, head, first);
  divideByTranspose(kernels, multiplyAdd(kernels, tail, head, transposed(below), { scale: -1 }), second);
  return x;
}

/** x := x L⁻¹. */
function divideByLower(kernels: Kernels, x: Matrix, lower: Matrix): Matrix {
  if (lower.rows <= LEAF) {
    kernels.backSubstitute(lower.address, lower.rowStride, lower.rows, x.address, x.rowStride, x.rows);
    return x;
  }
  const { first, below, second } = quarters(lower);
  const [head, tail] = splitColumns(x, first.rows);
  divideByLower(kernels, tail, second);
  divideByLower(kernels, multiplyAdd(kernels, head, tail, below, { scale: -1 }), first);
  return x;
}

/** x := x S⁻¹ for a positive definite S, of which only the lower triangle is read. S is destroyed. */
export function divideBySymmetric(kernels: Kernels, x: Matrix, symmetric: Matrix): Matrix {
  return divideByFactorised(kernels, x, factorise(kernels, symmetric));
}

/** x := x (L Lᵀ)⁻¹. */
export function divideByFactorised(kernels: Kernels, x: Matrix, lower: Matrix): Matrix {
  return divideByLower(kernels, divideByTranspose(kernels, x, lower), lower);
}
