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
