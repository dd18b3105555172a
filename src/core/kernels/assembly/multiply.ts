import { addScaled } from './lanes';

// A block of B stays in the second-level cache while strips of A pass over it.
const DEPTH = 256;
const BREADTH = 512;

/**
 * C += scale x A B in f32, for A of m x k and B of k x n with any row and column strides (in floats).
 * With `lowerOnly`, tiles above C's diagonal are skipped. `scratch` holds 520 KiB.
 */
export function multiplyAdd(
  m: i32,
  n: i32,
  k: i32,
  scale: f32,
  a: usize,
  aRow: i32,
  aColumn: i32,
  b: usize,
  bRow: i32,
  bColumn: i32,
  c: usize,
  cRow: i32,
  lowerOnly: bool,
  scratch: usize,
): void {
  const tile = scratch;
  const strip = tile + 128;
  const block = strip + 16 * DEPTH;
  for (let left = 0; left < n; left += BREADTH) {
    const right = min(n, left + BREADTH);
    for (let from = 0; from < k; from += DEPTH) {
      const depth = min(DEPTH, k - from);
      for (let j = left; j < right; j += 8) {
        const panel = block + 4 * (j - left) * depth;
        pack(b + 4 * (from * bRow + j * bColumn), bColumn, bRow, min(8, n - j), 8, depth, panel);
      }
      for (let i = lowerOnly ? left : 0; i < m; i += 4) {
        const rows = min(4, m - i);
        pack(a + 4 * (i * aRow + from * aColumn), aRow, aColumn, rows, 4, depth, strip);
        for (let j = left, end = lowerOnly ? min(right, i + 4) : right; j < end; j += 8) {
          multiplyTile(strip, block + 4 * (j - left) * depth, depth, tile);
          addTile(tile, rows, min(8, n - j), scale, c + 4 * (i * cRow + j), cRow);
        }
      }
    }
  }
}

/** Interleaves `lines` rows or columns, padded with zeros to `width`. */
function pack(
  source: usize,
  lineStride: i32,
  step: i32,
  lines: i32,
  width: i32,
  depth: i32,
  target: usize,
): void {
  if (lineStride === 1 && lines === width) {
    for (let i = 0; i < depth; i++, source += 4 * step)
      for (let at = 0; at < 4 * width; at += 16, target += 16) v128.store(target, v128.load(source + at));
    return;
  }
  for (let line = 0; line < width; line++) {
    let from = source + 4 * line * lineStride;
    for (
      let to = target + 4 * line, end = to + 4 * width * depth;
      to < end;
      to += 4 * width, from += 4 * step
    ) {
      store<f32>(to, line < lines ? load<f32>(from) : 0);
    }
  }
}

function multiplyTile(strip: usize, panel: usize, depth: i32, tile: usize): void {
  let a0 = f32x4.splat(0),
    a1 = a0,
    b0 = a0,
    b1 = a0,
    c0 = a0,
    c1 = a0,
    d0 = a0,
    d1 = a0;
  const end = strip + 16 * depth;
  do {
    const first = v128.load(panel);
    const second = v128.load(panel, 16);
    const a = v128.load32_splat(strip);
    a0 = f32x4.relaxed_madd(a, first, a0);
    a1 = f32x4.relaxed_madd(a, second, a1);
    const b = v128.load32_splat(strip, 4);
    b0 = f32x4.relaxed_madd(b, first, b0);
    b1 = f32x4.relaxed_madd(b, second, b1);
    const c = v128.load32_splat(strip, 8);
    c0 = f32x4.relaxed_madd(c, first, c0);
    c1 = f32x4.relaxed_madd(c, second, c1);
    const d = v128.load32_splat(strip, 12);
    d0 = f32x4.relaxed_madd(d, first, d0);
    d1 = f32x4.relaxed_madd(d, second, d1);
    strip += 16;
    panel += 32;
  } while (strip < end);
  storeRow(tile, a0, a1);
  storeRow(tile + 32, b0, b1);
  storeRow(tile + 64, c0, c1);
  storeRow(tile + 96, d0, d1);
}

function storeRow(row: usize, first: v128, second: v128): void {
  v128.store(row, first);
  v128.store(row, second, 16);
}

function addTile(tile: usize, rows: i32, columns: i32, scale: f32, c: usize, cRow: i32): void {
  for (let i = 0; i < rows; i++) addScaled(c + 4 * i * cRow, tile + 32 * i, scale, columns);
}
