export function sumFloats(lanes: v128): f32 {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** 16-bit lanes; `weight` is a fraction in Q15. */
export function blend(from: v128, to: v128, weight: v128): v128 {
  return i16x8.add(from, i16x8.relaxed_q15mulr_s(i16x8.sub(to, from), weight));
}

export function lowFloats(lanes: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(lanes));
}

export function highFloats(lanes: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(lanes));
}

/** Rounds eight floats of at most 32767 into 16-bit lanes. */
export function roundToShorts(low: v128, high: v128): v128 {
  return i16x8.narrow_i32x4_s(
    i32x4.relaxed_trunc_f32x4_s(f32x4.nearest(low)),
    i32x4.relaxed_trunc_f32x4_s(f32x4.nearest(high)),
  );
}

/** Rounds eight floats from 0 up into 7-bit levels. */
export function storeLevels(at: usize, low: v128, high: v128): void {
  const shorts = roundToShorts(low, high);
  v128.store64_lane(at, i8x16.narrow_i16x8_s(shorts, shorts), 0);
}

/** Stores the roots of eight 16-bit votes, each first multiplied by its factor, as levels. */
export function storeRoots(at: usize, votes: v128, factors: v128): void {
  const low = f32x4.sqrt(f32x4.mul(lowFloats(votes), factors));
  storeLevels(at, low, f32x4.sqrt(f32x4.mul(highFloats(votes), factors)));
}

export function addFloats(address: usize, values: v128): void {
  v128.store(address, f32x4.add(v128.load(address), values));
}

/** target += scale x source, over exactly `count` floats. */
export function addScaled(target: usize, source: usize, scale: f32, count: i32): void {
  const scales = f32x4.splat(scale);
  let i = 0;
  for (; i + 4 <= count; i += 4) addFloats(target + 4 * i, f32x4.mul(v128.load(source + 4 * i), scales));
  for (; i < count; i++)
    store<f32>(target + 4 * i, load<f32>(target + 4 * i) + load<f32>(source + 4 * i) * scale);
}
