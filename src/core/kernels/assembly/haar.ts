// A stump is 12 byte offsets (three rectangles' corners), 3 weights, a threshold and two votes.
const STUMP_BYTES = 72;
/** Windows flatter than this many grey levels hold no face, and normalising would only amplify noise. */
const MIN_DEVIATION: f32 = 2;

/** Integral images of a canvas and of its squares. Sums may wrap around: a window's differences never do. */
export function integrate(
  canvas: usize,
  width: i32,
  height: i32,
  sums: usize,
  squares: usize,
  stride: i32,
): void {
  const row = 4 * stride;
  for (let y = 0; y < height; y++) {
    let sum = 0;
    let square = 0;
    for (let x = 0, at = y * row + 4; x < width; x++, at += 4, canvas += 2) {
      const value = (<i32>load<u16>(canvas) + 32) >> 6;
      sum += value;
      square += value * value;
      store<i32>(sums + at + row, load<i32>(sums + at) + sum);
      store<i32>(squares + at + row, load<i32>(squares + at) + square);
    }
  }
}

/** The sums over one rectangle of four neighbouring windows. */
function rectangle(integral: usize, corners: usize): v128 {
  const plus = i32x4.add(
    v128.load(integral + load<i32>(corners)),
    v128.load(integral + load<i32>(corners, 12)),
  );
  const minus = i32x4.add(
    v128.load(integral + load<i32>(corners, 4)),
    v128.load(integral + load<i32>(corners, 8)),
  );
  return f32x4.convert_i32x4_s(i32x4.sub(plus, minus));
}

/**
 * Runs a cascade on `columns` x `rows` windows, four at a time, and writes the (x, y) of those that pass.
 * `cascade` holds the corners and area of the rectangle that normalises contrast, then for each stage its
 * number of stumps, its threshold and its stumps; a count of zero ends it.
 */
export function scanCascade(
  cascade: usize,
  sums: usize,
  squares: usize,
  stride: i32,
  columns: i32,
  rows: i32,
  hits: usize,
  capacity: i32,
): i32 {
  const area = v128.load32_splat(cascade, 16);
  const flattest = f32x4.mul(area, f32x4.splat(MIN_DEVIATION));
  let count = 0;
  for (let y = 0; y < rows; y++) {
    for (let x = 0; x < columns; x += 4) {
      const offset = 4 * (y * stride + x);
      const sum = rectangle(sums + offset, cascade);
      const contrast = f32x4.sqrt(
        f32x4.sub(f32x4.mul(area, rectangle(squares + offset, cascade)), f32x4.mul(sum, sum)),
      );
      const passed = runStages(cascade + 20, sums + offset, contrast, f32x4.gt(contrast, flattest));
      for (let lane = 0; passed >> lane !== 0 && x + lane < columns && count < capacity; lane++) {
        if (((passed >> lane) & 1) === 0) continue;
        store<i32>(hits + 8 * count, x + lane);
        store<i32>(hits + 8 * count++, y, 4);
      }
    }
  }
  return count;
}

function runStages(at: usize, sums: usize, contrast: v128, alive: v128): i32 {
  while (v128.any_true(alive) && load<i32>(at) > 0) {
    const needed = v128.load32_splat(at, 4);
    const end = at + 8 + load<i32>(at) * STUMP_BYTES;
    let votes = f32x4.splat(0);
    for (at += 8; at < end; at += STUMP_BYTES) {
      let value = f32x4.mul(rectangle(sums, at), v128.load32_splat(at, 48));
      value = f32x4.relaxed_madd(rectangle(sums, at + 16), v128.load32_splat(at, 52), value);
      if (load<i32>(at, 56) !== 0)
        value = f32x4.relaxed_madd(rectangle(sums, at + 32), v128.load32_splat(at, 56), value);
      const below = f32x4.lt(value, f32x4.mul(contrast, v128.load32_splat(at, 60)));
      votes = f32x4.add(
        votes,
        i32x4.relaxed_laneselect(v128.load32_splat(at, 64), v128.load32_splat(at, 68), below),
      );
    }
    alive = v128.and(alive, f32x4.ge(votes, needed));
  }
  return i32x4.bitmask(alive);
}
