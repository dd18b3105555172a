import { highFloats, lowFloats, storeLevels, storeRoots, sumFloats } from './lanes';

// In the order of `blockNorms`.
const L2 = 0;
const L2_HYS = 1;
const L1_SQRT = 3;

const HYS_CLIP: f32 = 0.2;
const FULL_SCALE: f32 = 127;

/**
 * Normalises `count` vectors of 16-bit votes as one block, multiplies by `gain`, and writes 7-bit features.
 * Each vector gives 8 bytes, of which the next overwrites all but `step`.
 */
export function normaliseBlock(
  votes: usize,
  count: i32,
  norm: i32,
  gain: f32,
  epsilon: f32,
  features: usize,
  step: i32,
): void {
  const end = votes + 16 * count;
  let limit: f32 = f32.MAX_VALUE;
  let factor: f32;
  if (norm === L2 || norm === L2_HYS) {
    factor = 1 / sqrt<f32>(sumOfSquares(votes, end, limit) + epsilon * epsilon);
    if (norm === L2_HYS) {
      limit = HYS_CLIP / factor;
      factor = 1 / sqrt<f32>(sumOfSquares(votes, end, limit) + epsilon * epsilon);
    }
  } else {
    let sums = i32x4.splat(0);
    for (let at = votes; at < end; at += 16)
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_s(v128.load(at)));
    factor = 1 / (sumFloats(f32x4.convert_i32x4_s(sums)) + epsilon);
  }
  const scale = gain * FULL_SCALE;
  if (norm === L1_SQRT) {
    const factors = f32x4.splat(factor * (scale * scale));
    for (let at = votes; at < end; at += 16, features += step) storeRoots(features, v128.load(at), factors);
    return;
  }
  const factors = f32x4.splat(factor * scale);
  const limits = f32x4.splat(limit);
  for (let at = votes; at < end; at += 16, features += step) {
    const low = f32x4.mul(f32x4.pmin(lowFloats(v128.load(at)), limits), factors);
    storeLevels(features, low, f32x4.mul(f32x4.pmin(highFloats(v128.load(at)), limits), factors));
  }
}

function sumOfSquares(votes: usize, end: usize, limit: f32): f32 {
  const limits = f32x4.splat(limit);
  let sums = f32x4.splat(0);
  for (let at = votes; at < end; at += 16) {
    const low = f32x4.pmin(lowFloats(v128.load(at)), limits);
    const high = f32x4.pmin(highFloats(v128.load(at)), limits);
    sums = f32x4.add(sums, f32x4.add(f32x4.mul(low, low), f32x4.mul(high, high)));
  }
  return sumFloats(sums);
}
