// The thesis's descriptor: 4 x 4 cells of 6 px, 9 signed bins that keep the largest magnitude.
import { normaliseBlock } from './block-norm';
import { highFloats, lowFloats, roundToShorts } from './lanes';

const CELL = 6;
const CELLS = 4;
const PATCH = CELL * CELLS;
const BINS = 9;
/** Two vectors: bins 0 to 7, then bin 8. */
const HISTOGRAM = 32;

/** Replaces `dx` by the gradient's magnitude and `dy` by its bin: floor(atan2(dy, dx) / 40°). */
export function hardVotes(dx: usize, dy: usize, count: i32): void {
  for (let offset = 0; offset < 2 * count; offset += 16) {
    const xs = v128.load(dx + offset);
    const ys = v128.load(dy + offset);
    const x0 = lowFloats(xs);
    const x1 = highFloats(xs);
    const y0 = f32x4.abs(lowFloats(ys));
    const y1 = f32x4.abs(highFloats(ys));
    // The bins are symmetric about the x axis, so the upper half plane decides.
    const upper = i16x8.neg(i16x8.narrow_i32x4_s(edgesPassed(x0, y0), edgesPassed(x1, y1)));
    const lower = i16x8.sub(i16x8.splat(<i16>(BINS - 1)), upper);
    v128.store(dx + offset, roundToShorts(length(x0, y0), length(x1, y1)));
    v128.store(dy + offset, v128.bitselect(lower, upper, i16x8.shr_s(ys, 15)));
  }
}

function length(xs: v128, ys: v128): v128 {
  return f32x4.sqrt(f32x4.add(f32x4.mul(xs, xs), f32x4.mul(ys, ys)));
}

/** Minus the number of bin edges that the angle exceeds; the constants are cot 40°, 80°, 120° and 160°. */
function edgesPassed(xs: v128, ys: v128): v128 {
  return i32x4.add(
    i32x4.add(passed(xs, ys, 1.1917536), passed(xs, ys, 0.17632698)),
    i32x4.add(passed(xs, ys, -0.57735027), passed(xs, ys, -2.7474774)),
  );
}

function passed(xs: v128, ys: v128, cotangent: f32): v128 {
  return f32x4.lt(xs, f32x4.mul(ys, f32x4.splat(cotangent)));
}

/** 81 features around each of the f32 `points`: 3 x 3 blocks of 2 x 2 cells, each pooled and normalised. */
export function describeMaxBlocks(
  magnitudes: usize,
  bins: usize,
  width: i32,
  height: i32,
  points: usize,
  count: i32,
  norm: i32,
  gain: f32,
  epsilon: f32,
  scratch: usize,
  features: usize,
): void {
  const block = scratch + CELLS * CELLS * HISTOGRAM;
  for (let point = 0; point < count; point++) {
    const left = max(0, min(<i32>load<f32>(points + 8 * point) + 1 - PATCH / 2, width - PATCH));
    const top = max(0, min(<i32>load<f32>(points + 8 * point, 4) + 1 - PATCH / 2, height - PATCH));
    for (let cell = 0; cell < CELLS * CELLS; cell++) {
      const offset = 2 * ((top + (cell / CELLS) * CELL) * width + left + (cell % CELLS) * CELL);
      cellMaxima(magnitudes + offset, bins + offset, 2 * width, scratch + cell * HISTOGRAM);
    }
    for (let y = 0; y < CELLS - 1; y++) {
      for (let x = 0; x < CELLS - 1; x++, features += BINS) {
        const first = scratch + (y * CELLS + x) * HISTOGRAM;
        v128.store(block, blockMaxima(first));
        v128.store(block, blockMaxima(first + 16), 16);
        normaliseBlock(block, 2, norm, gain, epsilon, features, 8);
      }
    }
  }
}

function cellMaxima(magnitudes: usize, bins: usize, row: i32, histogram: usize): void {
  const firstBins = i16x8(0, 1, 2, 3, 4, 5, 6, 7);
  const lastBin = i16x8(8, -1, -1, -1, -1, -1, -1, -1);
  let first = i16x8.splat(0);
  let last = first;
  for (let y = 0; y < CELL; y++) {
    for (let offset = y * row, end = offset + 2 * CELL; offset < end; offset += 2) {
      const magnitude = v128.load16_splat(magnitudes + offset);
      const bin = v128.load16_splat(bins + offset);
      first = i16x8.max_s(first, v128.and(magnitude, i16x8.eq(bin, firstBins)));
      last = i16x8.max_s(last, v128.and(magnitude, i16x8.eq(bin, lastBin)));
    }
  }
  v128.store(histogram, first);
  v128.store(histogram, last, 16);
}

function blockMaxima(cell: usize): v128 {
  const below = cell + CELLS * HISTOGRAM;
  return i16x8.max_s(
    i16x8.max_s(v128.load(cell), v128.load(cell + HISTOGRAM)),
    i16x8.max_s(v128.load(below), v128.load(below + HISTOGRAM)),
  );
}
