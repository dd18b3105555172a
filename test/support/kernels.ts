import { Matrix } from 'ml-matrix';
import { expect } from 'vitest';
import { entries, zeroMatrix } from '../../src/core/linalg/matrix.ts';
import { Random } from '../../src/core/random.ts';
import { loadKernels } from '../../src/worker/resources.ts';

export const kernels = loadKernels();

export function randomMatrix(rows: number, columns: number, seed: number) {
  const random = new Random(seed);
  return Matrix.rand(rows, columns, { random: () => random.within(1) });
}

export function toKernels(matrix: Matrix) {
  const copy = zeroMatrix(kernels, matrix.rows, matrix.columns);
  entries(kernels, copy).set(matrix.to1DArray());
  return copy;
}

export function fromKernels(matrix) {
  const values = entries(kernels, matrix);
  const copy = new Matrix(matrix.rows, matrix.columns);
  return copy.apply((i, j) => copy.set(i, j, values[i * matrix.rowStride + j * matrix.columnStride]));
}

/** Relative to the size of what is expected. */
export function expectNear(actual: Matrix, expected: Matrix, tolerance = 1e-4) {
  expect(Matrix.sub(actual, expected).norm() / expected.norm()).toBeLessThan(tolerance);
}
