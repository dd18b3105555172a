import { sumFloats } from './lanes';

/**
 * Sums the products of the gradient (x, y) and the change over time (t) in a window of 7 x 7 pixels of two canvases.
 * `before` and `after` are its top left pixels. It writes xx, xy, yy, xt, yt and tt as doubles.
 */
export function flowMoments(before: usize, after: usize, width: i32, moments: usize): void {
  const row = 2 * width;
  const window = i16x8(-1, -1, -1, -1, -1, -1, -1, 0);
  let xx = i32x4.splat(0),
    xy = xx,
    yy = xx,
    xt = xx,
    yt = xx,
    tt = xx;
  for (const end = before + 7 * row; before < end; before += row, after += row) {
    const dx = v128.and(window, meanDerivative(before, after, 2));
    const dy = v128.and(window, meanDerivative(before, after, row));
    const dt = v128.and(window, i16x8.sub(v128.load(before), v128.load(after)));
    xx = i32x4.add(xx, i32x4.dot_i16x8_s(dx, dx));
    xy = i32x4.add(xy, i32x4.dot_i16x8_s(dx, dy));
    yy = i32x4.add(yy, i32x4.dot_i16x8_s(dy, dy));
    xt = i32x4.add(xt, i32x4.dot_i16x8_s(dx, dt));
    yt = i32x4.add(yt, i32x4.dot_i16x8_s(dy, dt));
    tt = i32x4.add(tt, i32x4.dot_i16x8_s(dt, dt));
  }
  store<f64>(moments, total(xx));
  store<f64>(moments, total(xy), 8);
  store<f64>(moments, total(yy), 16);
  store<f64>(moments, total(xt), 24);
  store<f64>(moments, total(yt), 32);
  // Fourteen squares of a change from black to white need all 32 bits.
  const squares = i64x2.add(i64x2.extend_low_i32x4_u(tt), i64x2.extend_high_i32x4_u(tt));
  store<f64>(moments, sumOfPair(squares), 40);
}

function meanDerivative(before: usize, after: usize, step: i32): v128 {
  const ahead = i16x8.add(v128.load(before + step), v128.load(after + step));
  return i16x8.shr_s(i16x8.sub(ahead, i16x8.add(v128.load(before - step), v128.load(after - step))), 2);
}

function total(lanes: v128): f64 {
  return sumOfPair(i64x2.add(i64x2.extend_low_i32x4_s(lanes), i64x2.extend_high_i32x4_s(lanes)));
}

function sumOfPair(pair: v128): f64 {
  return <f64>(i64x2.extract_lane(pair, 0) + i64x2.extract_lane(pair, 1));
}

/**
 * Describes a canvas by the gradients between its blocks of 2 x 2 pixels, at unit length. Each is divided by the root
 * of its size plus `epsilon`. It writes `side` rows (a multiple of 4), each of `side` floats for x and as many for
 * y, and reads the blocks from the one at `canvas` on, with those above and to the left.
 */
export function rootedGradients(canvas: usize, width: i32, side: i32, epsilon: f32, gradients: usize): void {
  const row = 2 * width;
  const epsilons = f32x4.splat(epsilon);
  let squares = f32x4.splat(0);
  for (let y = 0, to = gradients; y < side; y++, to += 4 * side) {
    for (let x = 0; x < side; x += 4, to += 16) {
      const at = canvas + 2 * y * row + 4 * x;
      const block = blockSums(at, row);
      const dx = f32x4.sub(block, blockSums(at - 4, row));
      const dy = f32x4.sub(block, blockSums(at - 2 * row, row));
      const square = f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy));
      const inverse = f32x4.div(f32x4.splat(1), f32x4.add(f32x4.sqrt(square), epsilons));
      squares = f32x4.add(squares, f32x4.mul(square, inverse));
      const scale = f32x4.sqrt(inverse);
      v128.store(to, f32x4.mul(dx, scale));
      v128.store(to + 4 * side, f32x4.mul(dy, scale));
    }
  }
  const scale = f32x4.splat(1 / max<f32>(1e-6, sqrt(sumFloats(squares))));
  for (let at = gradients; at < gradients + 8 * side * side; at += 16)
    v128.store(at, f32x4.mul(v128.load(at), scale));
}

function blockSums(at: usize, row: i32): v128 {
  return f32x4.convert_i32x4_s(i32x4.extadd_pairwise_i16x8_s(i16x8.add(v128.load(at), v128.load(at + row))));
}
