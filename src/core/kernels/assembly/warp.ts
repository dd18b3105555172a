// Bilinear affine warp with repeated borders. Positions are in 16.16 fixed point, and eight pixels are read at a time.
import { blend } from './lanes';

/** Eight positions that lie within so many columns and rows are read by whole rows, which is twice as fast. */
const WINDOW_COLUMNS = 14;
const WINDOW_ROWS = 5;

/**
 * Fills a 16-bit canvas with six fraction bits, whose width is a multiple of 8.
 * Canvas pixel (u, v) is read at (xx u + xy v + x, yx u + yy v + y).
 */
export function warp(
  source: usize,
  width: i32,
  height: i32,
  xx: f64,
  xy: f64,
  x: f64,
  yx: f64,
  yy: f64,
  y: f64,
  canvas: usize,
  canvasWidth: i32,
  canvasHeight: i32,
): void {
  const halfX = fixed(4 * xx);
  const halfY = fixed(4 * yx);
  const spanX = halfX + 3 * fixed(xx);
  const spanY = halfY + 3 * fixed(yx);
  // Eight positions are counted from just before the least of them, so that `avgr_u` adds without rounding.
  const leastX = min(0, spanX);
  const leastY = min(0, spanY);
  const rows = 1 + (abs(spanY) >> 16);
  const fits = abs(7 * xx) < WINDOW_COLUMNS - 0.01 && abs(7 * yx) < WINDOW_ROWS;
  const endX: u32 = fits ? max(0, ((width - 1) << 16) - 1 - abs(spanX)) : 0;
  const endY: u32 = max(0, (height - 1 - rows) << 16);
  const firstX = ramp(-leastX, fixed(xx));
  const firstY = ramp(-leastY, fixed(yx));
  const secondX = ramp(halfX - leastX, fixed(xx));
  const secondY = ramp(halfY - leastY, fixed(yx));
  const fractionsX = lowHalves(firstX, secondX);
  const fractionsY = lowHalves(firstY, secondY);
  const columns = i16x8.add(i16x8.mul(highHalves(firstX, secondX), i16x8.splat(0x101)), i16x8.splat(0x100));
  const lines = highHalves(firstY, secondY);
  const stepsX = i16x8.splat(<i16>(2 * halfX));
  const stepsY = i16x8.splat(<i16>(2 * halfY));
  for (let v = 0; v < canvasHeight; v++) {
    let left = fixed(x + xy * v) + leastX - 1;
    let top = fixed(y + yy * v) + leastY - 1;
    for (const end = canvas + 2 * canvasWidth; canvas < end;) {
      if (<u32>left < endX && <u32>top < endY) {
        let lefts = i16x8.splat(<i16>left);
        let tops = i16x8.splat(<i16>top);
        do {
          // The top bit is the carry into the next pixel, and the others are the fraction.
          const across = i16x8.avgr_u(lefts, fractionsX);
          const down = i16x8.avgr_u(tops, fractionsY);
          const pairs = i8x16.sub(columns, i16x8.shr_s(across, 15));
          let line = i16x8.sub(lines, i16x8.shr_s(down, 15));
          let at = source + (top >> 16) * width + (left >> 16);
          let upper = pairsAt(at, pairs);
          let lower = pairsAt((at += width), pairs);
          for (let row = rows; ;) {
            const isLower = i16x8.gt_s(line, i16x8.splat(0));
            upper = i8x16.relaxed_laneselect(lower, upper, isLower);
            lower = i8x16.relaxed_laneselect(pairsAt((at += width), pairs), lower, isLower);
            if (--row === 0) break;
            line = i16x8.add(line, isLower);
          }
          v128.store(canvas, interpolate(upper, lower, withoutCarry(across), withoutCarry(down)));
          lefts = i16x8.add(lefts, stepsX);
          tops = i16x8.add(tops, stepsY);
          left += 2 * halfX;
          top += 2 * halfY;
          canvas += 16;
        } while (canvas < end && <u32>left < endX && <u32>top < endY);
      } else {
        const xs = i32x4.splat(left + 1);
        const ys = i32x4.splat(top + 1);
        const x0 = clamp(i32x4.add(xs, firstX), width);
        const x1 = clamp(i32x4.add(xs, secondX), width);
        const y0 = clamp(i32x4.add(ys, firstY), height);
        const y1 = clamp(i32x4.add(ys, secondY), height);
        const first = offsets(x0, y0, width);
        const second = offsets(x1, y1, width);
        const upper = gatherPairs(source, first, second);
        const lower = gatherPairs(source + width, first, second);
        const across = i16x8.shr_u(lowHalves(x0, x1), 1);
        v128.store(canvas, interpolate(upper, lower, across, i16x8.shr_u(lowHalves(y0, y1), 1)));
        left += 2 * halfX;
        top += 2 * halfY;
        canvas += 16;
      }
    }
  }
}

function pairsAt(at: usize, pairs: v128): v128 {
  return i8x16.relaxed_swizzle(v128.load(at), pairs);
}

/** A mask would be slower, since V8 builds a constant vector anew in each round of a loop. */
function withoutCarry(sums: v128): v128 {
  return i16x8.shr_u(i16x8.add(sums, sums), 1);
}

function fixed(value: f64): i32 {
  return <i32>nearest(value * 65536);
}

function ramp(start: i32, step: i32): v128 {
  return i32x4.add(i32x4.splat(start), i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(step)));
}

function lowHalves(first: v128, second: v128): v128 {
  return i16x8.shuffle(first, second, 0, 2, 4, 6, 8, 10, 12, 14);
}

function highHalves(first: v128, second: v128): v128 {
  return i16x8.shuffle(first, second, 1, 3, 5, 7, 9, 11, 13, 15);
}

function clamp(positions: v128, length: i32): v128 {
  return i32x4.max_s(i32x4.min_s(positions, i32x4.splat(((length - 1) << 16) - 1)), i32x4.splat(0));
}

function offsets(xs: v128, ys: v128, width: i32): v128 {
  const wholeParts = i16x8.shuffle(i32x4.shr_u(xs, 16), ys, 0, 9, 2, 11, 4, 13, 6, 15);
  return i32x4.dot_i16x8_s(wholeParts, i32x4.splat((width << 16) | 1));
}

/** Each 16-bit lane gets a pixel and its right neighbour. */
function gatherPairs(source: usize, first: v128, second: v128): v128 {
  let pairs = v128.load32_zero(source + i32x4.extract_lane(first, 0));
  pairs = v128.load16_lane(source + i32x4.extract_lane(first, 1), pairs, 1);
  pairs = v128.load16_lane(source + i32x4.extract_lane(first, 2), pairs, 2);
  pairs = v128.load16_lane(source + i32x4.extract_lane(first, 3), pairs, 3);
  pairs = v128.load16_lane(source + i32x4.extract_lane(second, 0), pairs, 4);
  pairs = v128.load16_lane(source + i32x4.extract_lane(second, 1), pairs, 5);
  pairs = v128.load16_lane(source + i32x4.extract_lane(second, 2), pairs, 6);
  return v128.load16_lane(source + i32x4.extract_lane(second, 3), pairs, 7);
}

function blendPairs(pairs: v128, weight: v128): v128 {
  return blend(i16x8.shr_u(i16x8.shl(pairs, 8), 2), i16x8.shl(i16x8.shr_u(pairs, 8), 6), weight);
}

function interpolate(upper: v128, lower: v128, across: v128, down: v128): v128 {
  return blend(blendPairs(upper, across), blendPairs(lower, across), down);
}
