import type { Kernels } from '../kernels/kernels.ts';
import { dot } from './dot.ts';
import { product, rowOf, transposed, zeroMatrix, type Matrix } from './matrix.ts';
import { fitPca, meanOf, type PcaModel } from './pca.ts';
import { leadingSubspace } from './subspace.ts';

/** Subspace iteration finds its last few directions poorly. */
const OVERSAMPLING = 8;
const ITERATIONS = 3;

export function matrixOf(kernels: Kernels, rows: readonly ArrayLike<number>[], columns: number): Matrix {
  const matrix = zeroMatrix(kernels, rows.length, columns);
  rows.forEach((row, i) => rowOf(kernels, matrix, i).set(row));
  return matrix;
}

export function rowsOf(kernels: Kernels, matrix: Matrix): Float32Array[] {
  return Array.from({ length: matrix.rows }, (_, i) => rowOf(kernels, matrix, i).slice());
}

/** PCA for thousands of long samples. It works within their leading subspace, found by subspace iteration. */
export function fitTruncatedPca(
  kernels: Kernels,
  samples: readonly Float32Array[],
  maxModes: number,
): PcaModel {
  const rank = maxModes + OVERSAMPLING;
  if (samples.length <= 2 * rank) return fitPca(samples, maxModes);
  using _ = kernels.heap.scope();
  const mean = meanOf(samples);
  const deviations = samples.map((sample) => sample.map((value, i) => value - mean[i]!));
  const centred = matrixOf(kernels, deviations, mean.length);
  const times = (columns: Matrix): Matrix =>
    product(kernels, transposed(centred), product(kernels, centred, columns));
  const trace = deviations.reduce((sum, deviation) => sum + dot(deviation, deviation), 0);
  const basis = leadingSubspace(kernels, { size: mean.length, trace, times }, rank, ITERATIONS);
  const { modes } = fitPca(rowsOf(kernels, product(kernels, centred, basis)), maxModes);
  const lifted = product(kernels, matrixOf(kernels, modes, basis.columns), transposed(basis));
  return { mean, modes: rowsOf(kernels, lifted) };
}
