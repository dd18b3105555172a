// A channel image holds one vector for each pixel: a 16-bit vote for each of up to 8 orientations.
import { normaliseBlock } from './block-norm';
import { blend } from './lanes';

/**
 * Splits each gradient between its two nearest orientations and sums 2 x 2 pixels.
 * A bin's vote is the smaller of the gradient's cross products with the two neighbouring orientations,
 * so no angle is computed. `table` holds one neighbour's x and y weights, then the swizzle giving the other.
 */
export function softVotes(
  dx: usize,
  dy: usize,
  width: i32,
  height: i32,
  table: usize,
  channels: usize,
): void {
  const xWeights = v128.load(table);
  const yWeights = v128.load(table, 16);
  const other = v128.load(table, 32);
  const row = 2 * width;
  for (let y = 0; y < height; y += 2) {
    for (let at = y * row, end = at + row; at < end; at += 4, channels += 16) {
      const left = i16x8.add(
        vote(dx + at, dy + at, xWeights, yWeights, other),
        vote(dx + at + row, dy + at + row, xWeights, yWeights, other),
      );
      const right = i16x8.add(
        vote(dx + at + 2, dy + at + 2, xWeights, yWeights, other),
        vote(dx + at + row + 2, dy + at + row + 2, xWeights, yWeights, other),
      );
      v128.store(channels, i16x8.add(left, right));
    }
  }
}

function vote(dx: usize, dy: usize, xWeights: v128, yWeights: v128, other: v128): v128 {
  const cross = i16x8.add(
    i16x8.relaxed_q15mulr_s(v128.load16_splat(dx), xWeights),
    i16x8.relaxed_q15mulr_s(v128.load16_splat(dy), yWeights),
  );
  return i16x8.max_s(i16x8.min_s(cross, i8x16.relaxed_swizzle(cross, other)), i16x8.splat(0));
}

/** Averages 2 x 2 pixels of a channel image. */
export function poolChannels(source: usize, width: i32, height: i32, target: usize): void {
  const row = 16 * width;
  for (let y = 0; y < height >> 1; y++) {
    for (let x = 0; x < width >> 1; x++, target += 16) {
      const at = source + 2 * y * row + 32 * x;
      const upper = i16x8.avgr_u(v128.load(at), v128.load(at, 16));
      v128.store(target, i16x8.avgr_u(upper, i16x8.avgr_u(v128.load(at + row), v128.load(at + row, 16))));
    }
  }
}

/** [1 2 1] in both directions, with repeated borders. */
export function blurChannels(source: usize, width: i32, height: i32, target: usize): void {
  const row = 16 * width;
  for (let y = 0; y < height; y++) {
    const above = y > 0 ? row : 0;
    const below = y < height - 1 ? row : 0;
    let at = source + y * row;
    let middle = tent(v128.load(at - above), v128.load(at), v128.load(at + below));
    let left = middle;
    for (let x = 1; x < width; x++, target += 16) {
      at += 16;
      const right = tent(v128.load(at - above), v128.load(at), v128.load(at + below));
      v128.store(target, tent(left, middle, right));
      left = middle;
      middle = right;
    }
    v128.store(target, tent(left, middle, middle));
    target += 16;
  }
}

function tent(before: v128, middle: v128, after: v128): v128 {
  return i16x8.avgr_u(i16x8.avgr_u(before, after), middle);
}

/**
 * Reads `cells` x `cells` histograms, `spacing` channel pixels apart, around each point, and normalises them
 * together. `points` are f32 canvas coordinates; a channel pixel covers `pixelSize` canvas pixels.
 */
export function describeGrids(
  channels: usize,
  width: i32,
  height: i32,
  pixelSize: f32,
  points: usize,
  count: i32,
  cells: i32,
  spacing: i32,
  bins: i32,
  norm: i32,
  gain: f32,
  epsilon: f32,
  scratch: usize,
  features: usize,
  stride: i32,
): void {
  const extent = (cells - 1) * spacing;
  const shift = <f32>(extent + 1) / 2;
  const row = 16 * width;
  for (let point = 0; point < count; point++) {
    const x = within((load<f32>(points + 8 * point) + 0.5) / pixelSize - shift, width - extent - 1);
    const y = within((load<f32>(points + 8 * point, 4) + 0.5) / pixelSize - shift, height - extent - 1);
    const across = i16x8.splat((<i16>x) & 0x7fff);
    const down = i16x8.splat((<i16>y) & 0x7fff);
    let votes = scratch;
    for (let j = 0; j < cells; j++) {
      let at = channels + ((y >> 15) + j * spacing) * row + 16 * (x >> 15);
      for (let i = 0; i < cells; i++, at += 16 * spacing, votes += 16) {
        const upper = blend(v128.load(at), v128.load(at, 16), across);
        const lower = blend(v128.load(at + row), v128.load(at + row, 16), across);
        v128.store(votes, blend(upper, lower, down));
      }
    }
    normaliseBlock(scratch, cells * cells, norm, gain, epsilon, features + point * stride, bins);
  }
}

/** In Q15, from 0 to just under `end`. */
function within(value: f32, end: i32): i32 {
  return max(0, min(<i32>(value * 32768), (end << 15) - 1));
}
