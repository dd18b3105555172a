// `gradients` and `softVotes` in one pass, for eight orientations. A gradient then votes for one axis and one
// diagonal, which its signs choose, so eight pixels are taken at a time, where `softVotes` takes one.

/** The canvas has one more row above and below its `height`. `table` is that of `softVotes`. */
export function octantVotes(canvas: usize, width: i32, height: i32, table: usize, channels: usize): void {
  const axisWeight = v128.load16_splat(table, 16);
  const diagonalWeight = v128.load16_splat(table, 18);
  const row = 2 * width;
  // The side columns have no horizontal gradient. Counted from here, they alone lie above `limit`.
  const firstColumns = i16x8.add(i16x8(0, 1, 2, 3, 4, 5, 6, 7), i16x8.splat(0x7fff));
  const limit = i16x8.splat(<i16>(0x8000 + width - 2));
  const eight = i16x8.splat(8);
  for (let y = 0; y < height; y += 2) {
    let columns = firstColumns;
    for (let at = canvas + (y + 1) * row, end = at + row; at < end; at += 16, channels += 64) {
      const inner = i16x8.gt_s(limit, columns);
      columns = i16x8.add(columns, eight);

      // The sums are of the votes along x, along y and for a diagonal: all of them, and those to the left or up.
      let dx = v128.and(i16x8.sub(v128.load(at + 2), v128.load(at - 2)), inner);
      let dy = i16x8.sub(v128.load(at + row), v128.load(at - row));
      let isLeft = i16x8.shr_s(dx, 15);
      let isUp = i16x8.shr_s(dy, 15);
      dx = i16x8.abs(dx);
      dy = i16x8.abs(dy);
      let diagonal = i16x8.relaxed_q15mulr_s(i16x8.min_s(dx, dy), diagonalWeight);
      dx = i16x8.relaxed_q15mulr_s(dx, axisWeight);
      dy = i16x8.relaxed_q15mulr_s(dy, axisWeight);
      let alongX = i16x8.sub_sat_u(dx, dy);
      let alongY = i16x8.sub_sat_u(dy, dx);
      let left = v128.and(alongX, isLeft);
      let up = v128.and(alongY, isUp);
      let diagonalLeft = v128.and(diagonal, isLeft);
      let diagonalUp = v128.and(diagonal, isUp);
      let upLeft = v128.and(diagonalLeft, isUp);

      dx = v128.and(i16x8.sub(v128.load(at + row + 2), v128.load(at + row - 2)), inner);
      dy = i16x8.sub(v128.load(at + 2 * row), v128.load(at));
      isLeft = i16x8.shr_s(dx, 15);
      isUp = i16x8.shr_s(dy, 15);
      dx = i16x8.abs(dx);
      dy = i16x8.abs(dy);
      let vote = i16x8.relaxed_q15mulr_s(i16x8.min_s(dx, dy), diagonalWeight);
      diagonal = i16x8.add(diagonal, vote);
      diagonalUp = i16x8.add(diagonalUp, v128.and(vote, isUp));
      vote = v128.and(vote, isLeft);
      diagonalLeft = i16x8.add(diagonalLeft, vote);
      upLeft = i16x8.add(upLeft, v128.and(vote, isUp));
      dx = i16x8.relaxed_q15mulr_s(dx, axisWeight);
      dy = i16x8.relaxed_q15mulr_s(dy, axisWeight);
      vote = i16x8.sub_sat_u(dx, dy);
      alongX = i16x8.add(alongX, vote);
      left = i16x8.add(left, v128.and(vote, isLeft));
      vote = i16x8.sub_sat_u(dy, dx);
      alongY = i16x8.add(alongY, vote);
      up = i16x8.add(up, v128.and(vote, isUp));

      const downLeft = i16x8.sub(diagonalLeft, upLeft);
      const downRight = i16x8.sub(i16x8.sub(diagonal, diagonalUp), downLeft);
      storeTransposed(
        channels,
        sumPairs(i16x8.sub(alongX, left), downRight),
        sumPairs(i16x8.sub(alongY, up), downLeft),
        sumPairs(left, upLeft),
        sumPairs(up, i16x8.sub(diagonalUp, upLeft)),
      );
    }
  }
}

/** Each 32-bit lane gets the sum of two neighbouring pixels for one orientation, and then for the next. */
function sumPairs(first: v128, second: v128): v128 {
  const low = i16x8.add(first, i32x4.shr_u(first, 16));
  const high = i16x8.add(second, i32x4.shl(second, 16));
  return i16x8.shuffle(low, high, 0, 9, 2, 11, 4, 13, 6, 15);
}

function storeTransposed(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  storeHalves(at, i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(c, d, 0, 4, 1, 5));
  storeHalves(at + 32, i32x4.shuffle(a, b, 2, 6, 3, 7), i32x4.shuffle(c, d, 2, 6, 3, 7));
}

function storeHalves(at: usize, first: v128, second: v128): void {
  v128.store(at, i64x2.shuffle(first, second, 0, 2));
  v128.store(at, i64x2.shuffle(first, second, 1, 3), 16);
}
