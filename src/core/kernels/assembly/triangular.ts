// The small blocks at the bottom of the recursive Cholesky factorisation and solves. Strides are in floats.
import { addScaled, sumFloats } from './lanes';

function dot(a: usize, b: usize, count: i32): f32 {
  let sums = f32x4.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) sums = f32x4.relaxed_madd(v128.load(a + 4 * i), v128.load(b + 4 * i), sums);
  let sum = sumFloats(sums);
  for (; i < count; i++) sum += load<f32>(a + 4 * i) * load<f32>(b + 4 * i);
  return sum;
}

/** X := X L⁻ᵀ. Rows are the inner loop, so that their chains of latency overlap. */
export function forwardSubstitute(
  lower: usize,
  stride: i32,
  size: i32,
  x: usize,
  xStride: i32,
  rows: i32,
): void {
  for (let first = 0; first < rows; first += 8) {
    for (let j = 0; j < size; j++) {
      const line = lower + 4 * j * stride;
      const inverse = <f32>1 / load<f32>(line + 4 * j);
      for (let i = first; i < min(rows, first + 8); i++) {
        const row = x + 4 * i * xStride;
        store<f32>(row + 4 * j, (load<f32>(row + 4 * j) - dot(row, line, j)) * inverse);
      }
    }
  }
}

/** X := X L⁻¹. */
export function backSubstitute(
  lower: usize,
  stride: i32,
  size: i32,
  x: usize,
  xStride: i32,
  rows: i32,
): void {
  for (let j = size - 1; j >= 0; j--) {
    const line = lower + 4 * j * stride;
    for (let i = 0; i < rows; i++) {
      const row = x + 4 * i * xStride;
      const value = load<f32>(row + 4 * j) / load<f32>(line + 4 * j);
      store<f32>(row + 4 * j, value);
      addScaled(row, line, -value, j);
    }
  }
}

/** Replaces the lower triangle by its Cholesky factor; false if the matrix is not positive definite. */
export function factorBlock(matrix: usize, stride: i32, size: i32): bool {
  for (let i = 0; i < size; i++) {
    const row = matrix + 4 * i * stride;
    forwardSubstitute(matrix, stride, i, row, stride, 1);
    const pivot = load<f32>(row + 4 * i) - dot(row, row, i);
    if (!(pivot > 0)) return false;
    store<f32>(row + 4 * i, sqrt<f32>(pivot));
  }
  return true;
}
