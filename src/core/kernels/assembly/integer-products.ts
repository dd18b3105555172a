// Products of signed 8-bit values with 7-bit features. They are exact, so no order of work changes them.
// A batch is stored in panels of 8 features; a panel holds, for each 4 samples, 8 x 4 bytes.
import { addFloats } from './lanes';

function dot(signed: v128, features: v128, sums: v128): v128 {
  return i32x4.relaxed_dot_i8x16_i7x16_add_s(signed, features, sums);
}

/** Moves four consecutive samples of `length` bytes (a multiple of 16) to their place in the first panel on. */
export function interleaveSamples(samples: usize, length: i32, place: usize, panelBytes: i32): void {
  for (let i = 0; i < length; i += 16, place += 2 * panelBytes) {
    const a = v128.load(samples + i);
    const b = v128.load(samples + i + length);
    const c = v128.load(samples + i + 2 * length);
    const d = v128.load(samples + i + 3 * length);
    storeQuads(place, zipLow(a, b), zipLow(c, d));
    storeQuads(place + panelBytes, zipHigh(a, b), zipHigh(c, d));
  }
}

function zipLow(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function zipHigh(a: v128, b: v128): v128 {
  return i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

function storeQuads(place: usize, ab: v128, cd: v128): void {
  v128.store(place, i16x8.shuffle(ab, cd, 0, 8, 1, 9, 2, 10, 3, 11));
  v128.store(place, i16x8.shuffle(ab, cd, 4, 12, 5, 13, 6, 14, 7, 15), 16);
}

/**
 * Adds `scale` x the batch's Gram matrix to rows `firstRow` to `endRow` of the f32 matrix `sums`, up to the
 * diagonal's panel. Rows from `columns` on may be signed. `samples` is a multiple of 8, as are all bounds.
 */
export function accumulateGram(
  batch: usize,
  panelBytes: i32,
  samples: i32,
  firstRow: i32,
  endRow: i32,
  columns: i32,
  scale: f32,
  sums: usize,
  stride: i32,
): void {
  for (let column = 0; column < min(endRow, columns); column += 8) {
    const right = batch + (column >> 3) * panelBytes;
    for (let row = max(firstRow, column); row < endRow; row += 4) {
      const left = batch + (row >> 3) * panelBytes + 4 * (row & 7);
      gramTile(left, right, 8 * samples, scale, sums + 4 * (<usize>row * stride + column), 4 * stride);
    }
  }
}

function gramTile(left: usize, right: usize, bytes: i32, scale: f32, sums: usize, rowBytes: i32): void {
  let a0 = i32x4.splat(0),
    a1 = a0,
    b0 = a0,
    b1 = a0,
    c0 = a0,
    c1 = a0,
    d0 = a0,
    d1 = a0;
  const end = right + bytes;
  do {
    const first = v128.load(right);
    const second = v128.load(right, 16);
    const a = v128.load32_splat(left);
    a0 = dot(a, first, a0);
    a1 = dot(a, second, a1);
    const b = v128.load32_splat(left, 4);
    b0 = dot(b, first, b0);
    b1 = dot(b, second, b1);
    const c = v128.load32_splat(left, 8);
    c0 = dot(c, first, c0);
    c1 = dot(c, second, c1);
    const d = v128.load32_splat(left, 12);
    d0 = dot(d, first, d0);
    d1 = dot(d, second, d1);
    left += 32;
    right += 32;
  } while (right < end);
  const scales = f32x4.splat(scale);
  addRow(sums, a0, a1, scales);
  addRow(sums + rowBytes, b0, b1, scales);
  addRow(sums + 2 * rowBytes, c0, c1, scales);
  addRow(sums + 3 * rowBytes, d0, d1, scales);
}

function addRow(sums: usize, first: v128, second: v128, scales: v128): void {
  addFloats(sums, f32x4.mul(f32x4.convert_i32x4_s(first), scales));
  addFloats(sums + 16, f32x4.mul(f32x4.convert_i32x4_s(second), scales));
}

/** outputs = biases + scales x (weights . features), four rows at a time; `length` is a multiple of 16. */
export function applyRegressor(
  weights: usize,
  scales: usize,
  rows: i32,
  length: i32,
  features: usize,
  biases: usize,
  outputs: usize,
): void {
  for (let row = 0; row < rows; row += 4, weights += 4 * length) {
    // Each row has two sums, so that a product need not wait for the one before it.
    let a0 = i32x4.splat(0),
      a1 = a0,
      b0 = a0,
      b1 = a0,
      c0 = a0,
      c1 = a0,
      d0 = a0,
      d1 = a0;
    let at = weights;
    let from = features;
    for (const end = features + (length & ~31); from < end; from += 32, at += 32) {
      const first = v128.load(from);
      const second = v128.load(from, 16);
      a0 = dot(v128.load(at), first, a0);
      a1 = dot(v128.load(at, 16), second, a1);
      b0 = dot(v128.load(at + length), first, b0);
      b1 = dot(v128.load(at + length, 16), second, b1);
      c0 = dot(v128.load(at + 2 * length), first, c0);
      c1 = dot(v128.load(at + 2 * length, 16), second, c1);
      d0 = dot(v128.load(at + 3 * length), first, d0);
      d1 = dot(v128.load(at + 3 * length, 16), second, d1);
    }
    if (length & 16) {
      const last = v128.load(from);
      a0 = dot(v128.load(at), last, a0);
      b0 = dot(v128.load(at + length), last, b0);
      c0 = dot(v128.load(at + 2 * length), last, c0);
      d0 = dot(v128.load(at + 3 * length), last, d0);
    }
    const upper = addPairs(i32x4.add(a0, a1), i32x4.add(b0, b1));
    const totals = f32x4.convert_i32x4_s(addPairs(upper, addPairs(i32x4.add(c0, c1), i32x4.add(d0, d1))));
    const scaled = f32x4.mul(totals, v128.load(scales + 4 * row));
    v128.store(outputs + 4 * row, f32x4.add(v128.load(biases + 4 * row), scaled));
  }
}

function addPairs(a: v128, b: v128): v128 {
  return i32x4.add(i32x4.shuffle(a, b, 0, 2, 4, 6), i32x4.shuffle(a, b, 1, 3, 5, 7));
}
