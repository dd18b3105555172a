import type { Kernels } from '../kernels/kernels.ts';
import { rowOf, zeroMatrix, type Matrix } from './matrix.ts';

/** Entry (i, j) is `scales[i] * values[i * columns + j]`. It lives outside the kernels' memory. */
export interface Quantised {
  scales: Float32Array;
  values: Int8Array;
}

export function quantise(kernels: Kernels, matrix: Matrix): Quantised {
  const { rows, columns } = matrix;
  const scales = new Float32Array(rows);
  const values = new Int8Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    const row = rowOf(kernels, matrix, i);
    let largest = 0;
    for (let j = 0; j < columns; j++) largest = Math.max(largest, Math.abs(row[j]!));
    scales[i] = largest / 127;
    const inverse = largest && 127 / largest;
    for (let j = 0; j < columns; j++) values[i * columns + j] = Math.floor(row[j]! * inverse + 0.5);
  }
  return { scales, values };
}

export function dequantise(kernels: Kernels, { scales, values }: Quantised): Matrix {
  const columns = values.length / scales.length;
  const matrix = zeroMatrix(kernels, scales.length, columns);
  scales.forEach((scale, i) => {
    const row = rowOf(kernels, matrix, i);
    for (let j = 0; j < columns; j++) row[j] = scale * values[i * columns + j]!;
  });
  return matrix;
}
