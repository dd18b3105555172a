import { blend } from './lanes';

/** Stretches the levels from 16 to 235 over 0 to 255, in place. */
export function expandRange(pixels: usize, count: i32): void {
  // This is 255 / 219, less one, with 15 fraction bits.
  const gain = i16x8.splat(5387);
  for (const end = pixels + count; pixels < end; pixels += 16) {
    const levels = i8x16.sub_sat_u(v128.load(pixels), i8x16.splat(16));
    const low = i16x8.q15mulr_sat_s(i16x8.extend_low_i8x16_u(levels), gain);
    const high = i16x8.q15mulr_sat_s(i16x8.extend_high_i8x16_u(levels), gain);
    v128.store(pixels, i8x16.add_sat_u(levels, i8x16.narrow_i16x8_u(low, high)));
  }
}

/** Averages 2 x 2 blocks of 8-bit pixels. An odd last row or column is dropped. */
export function halve(source: usize, width: i32, height: i32, target: usize): void {
  const halfWidth = width >> 1;
  for (let y = 0; y < height >> 1; y++) {
    const row = source + 2 * y * width;
    for (let x = 0; x < halfWidth; x += 16) {
      const at = row + 2 * x;
      const means = i8x16.narrow_i16x8_u(blockMeans(at, width), blockMeans(at + 16, width));
      v128.store(target + y * halfWidth + x, means);
    }
  }
}

function blockMeans(at: usize, width: i32): v128 {
  const upper = i16x8.extadd_pairwise_i8x16_u(v128.load(at));
  const lower = i16x8.extadd_pairwise_i8x16_u(v128.load(at + width));
  return i16x8.shr_u(i16x8.add(i16x8.add(upper, lower), i16x8.splat(2)), 2);
}

/**
 * Bilinear affine warp with repeated borders, into a 16-bit canvas with six fraction bits.
 * Canvas pixel (u, v) is read at (xx u + xy v + x, yx u + yy v + y). The canvas width is a multiple of 8.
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
  const lastX = i32x4.splat(((width - 1) << 16) - 1);
  const lastY = i32x4.splat(((height - 1) << 16) - 1);
  const strides = i32x4.splat((width << 16) | 1);
  const stepX = i32x4.splat(fixed(4 * xx));
  const stepY = i32x4.splat(fixed(4 * yx));
  const rampX = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(fixed(xx)));
  const rampY = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(fixed(yx)));
  for (let v = 0; v < canvasHeight; v++) {
    let xs = i32x4.add(rampX, i32x4.splat(fixed(x + xy * v)));
    let ys = i32x4.add(rampY, i32x4.splat(fixed(y + yy * v)));
    for (const end = canvas + 2 * canvasWidth; canvas < end; canvas += 16) {
      const x0 = clamp(xs, lastX);
      const y0 = clamp(ys, lastY);
      xs = i32x4.add(xs, stepX);
      ys = i32x4.add(ys, stepY);
      const x1 = clamp(xs, lastX);
      const y1 = clamp(ys, lastY);
      xs = i32x4.add(xs, stepX);
      ys = i32x4.add(ys, stepY);
      const first = offsets(x0, y0, strides);
      const second = offsets(x1, y1, strides);
      const across = fractions(x0, x1);
      const upper = blendPairs(gatherPairs(source, first, second), across);
      const lower = blendPairs(gatherPairs(source + width, first, second), across);
      v128.store(canvas, blend(upper, lower, fractions(y0, y1)));
    }
  }
}

/** 16.16 fixed point. */
function fixed(value: f64): i32 {
  return <i32>nearest(value * 65536);
}

function clamp(values: v128, last: v128): v128 {
  return i32x4.max_s(i32x4.min_s(values, last), i32x4.splat(0));
}

function offsets(xs: v128, ys: v128, strides: v128): v128 {
  const wholeParts = i16x8.shuffle(i32x4.shr_u(xs, 16), ys, 0, 9, 2, 11, 4, 13, 6, 15);
  return i32x4.dot_i16x8_s(wholeParts, strides);
}

function fractions(first: v128, second: v128): v128 {
  return i16x8.shr_u(i16x8.shuffle(first, second, 0, 2, 4, 6, 8, 10, 12, 14), 1);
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

/** The [-1 0 1] derivatives of `height` rows of a canvas that has one more row above and below them. */
export function gradients(canvas: usize, width: i32, height: i32, dx: usize, dy: usize): void {
  const row = 2 * width;
  for (let offset = 0; offset < row * height; offset += 16) {
    const at = canvas + row + offset;
    v128.store(dx + offset, i16x8.sub(v128.load(at + 2), v128.load(at - 2)));
    v128.store(dy + offset, i16x8.sub(v128.load(at + row), v128.load(at - row)));
  }
  // The side columns have no neighbour of their own: theirs were read from the next row.
  for (let at = dx; at < dx + row * height; at += row) {
    store<i16>(at, 0);
    store<i16>(at + row - 2, 0);
  }
}
