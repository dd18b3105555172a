import type { Kernels } from '../kernels/kernels.ts';

/** An f32 matrix in the kernels' memory. It is plain data, so it can be posted to another thread. */
export interface Matrix {
  address: number;
  rows: number;
  columns: number;
  /** In floats. `columnStride` is 1 except in a transposed view. */
  rowStride: number;
  columnStride: number;
}

const MULTIPLY_SCRATCH_BYTES = 520 * 1024;

export function zeroMatrix({ heap }: Kernels, rows: number, columns: number): Matrix {
  const address = heap.zeros(Float32Array, rows * columns).byteOffset;
  return { address, rows, columns, rowStride: columns, columnStride: 1 };
}

/** Entry (i, j) is at `i * rowStride + j * columnStride`. */
export function entries({ heap }: Kernels, matrix: Matrix): Float32Array {
  const { address, rows, columns, rowStride, columnStride } = matrix;
  const length = rows && columns && (rows - 1) * rowStride + (columns - 1) * columnStride + 1;
  return heap.view(Float32Array, address, length);
}

export function rowOf({ heap }: Kernels, matrix: Matrix, row: number): Float32Array {
  return heap.view(Float32Array, matrix.address + 4 * row * matrix.rowStride, matrix.columns);
}

export function block(matrix: Matrix, row: number, column: number, rows: number, columns: number): Matrix {
  const address = matrix.address + 4 * (row * matrix.rowStride + column * matrix.columnStride);
  return { ...matrix, address, rows, columns };
}

export function rowRange(matrix: Matrix, first: number, count: number): Matrix {
  return block(matrix, first, 0, count, matrix.columns);
}

export function transposed({ address, rows, columns, rowStride, columnStride }: Matrix): Matrix {
  return { address, rows: columns, columns: rows, rowStride: columnStride, columnStride: rowStride };
}

export function assign(kernels: Kernels, target: Matrix, source: Matrix): Matrix {
  const from = entries(kernels, source);
  const to = entries(kernels, target);
  for (let i = 0; i < source.rows; i++) {
    for (let j = 0; j < source.columns; j++) {
      to[i * target.rowStride + j] = from[i * source.rowStride + j * source.columnStride]!;
    }
  }
  return target;
}

export function copyOf(kernels: Kernels, source: Matrix): Matrix {
  return assign(kernels, zeroMatrix(kernels, source.rows, source.columns), source);
}

export function diagonalOf(kernels: Kernels, matrix: Matrix): number[] {
  const values = entries(kernels, matrix);
  return Array.from({ length: matrix.rows }, (_, i) => values[i * (matrix.rowStride + 1)]!);
}

export function addToDiagonal(kernels: Kernels, matrix: Matrix, amount: (index: number) => number): void {
  const values = entries(kernels, matrix);
  for (let i = 0; i < matrix.rows; i++) values[i * (matrix.rowStride + 1)]! += amount(i);
}

/** Copies the lower triangle over the upper, in tiles that fit the cache. */
export function symmetrise(kernels: Kernels, matrix: Matrix): void {
  const values = entries(kernels, matrix);
  const { rows, rowStride } = matrix;
  for (let left = 0; left < rows; left += 32) {
    for (let i = left; i < rows; i++) {
      for (let j = left; j < Math.min(i, left + 32); j++)
        values[j * rowStride + i] = values[i * rowStride + j]!;
    }
  }
}

/** c += scale × a b. With `lowerOnly`, what lies above c's diagonal is left undefined. */
export function multiplyAdd(
  kernels: Kernels,
  c: Matrix,
  a: Matrix,
  b: Matrix,
  { scale = 1, lowerOnly = false }: { scale?: number; lowerOnly?: boolean } = {},
): Matrix {
  using _ = kernels.heap.scope();
  const operands = [a, b].flatMap((matrix) => [matrix.address, matrix.rowStride, matrix.columnStride]);
  const scratch = kernels.heap.reserve(MULTIPLY_SCRATCH_BYTES);
  const sizes = [c.rows, c.columns, a.columns];
  kernels.multiplyAdd(...sizes, scale, ...operands, c.address, c.rowStride, +lowerOnly, scratch);
  return c;
}

export function product(kernels: Kernels, a: Matrix, b: Matrix): Matrix {
  return multiplyAdd(kernels, zeroMatrix(kernels, a.rows, b.columns), a, b);
}
