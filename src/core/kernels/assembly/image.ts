/** Stretches the levels from 16 to 235 over 0 to 255, in place. */
export function expandRange(pixels: usize, count: i32): void {
  // This is 255 / 219, less one, with 15 fraction bits.
  const gain = i16x8.splat(5387);
  for (const end = pixels + count; pixels < end; pixels += 16) {
    const levels = i8x16.sub_sat_u(v128.load(pixels), i8x16.splat(16));
    const low = i16x8.relaxed_q15mulr_s(i16x8.extend_low_i8x16_u(levels), gain);
    const high = i16x8.relaxed_q15mulr_s(i16x8.extend_high_i8x16_u(levels), gain);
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
