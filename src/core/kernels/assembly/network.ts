// A cell image holds eight 7-bit features for each cell, one for each orientation.
import { applyRegressor } from './integer-products';
import { addScaled, highFloats, lowFloats, storeLevels, storeRoots, sumFloats } from './lanes';

function columnSums(at: usize, row: i32): v128 {
  const outer = i32x4.add(
    i32x4.extadd_pairwise_i16x8_s(v128.load(at - row)),
    i32x4.extadd_pairwise_i16x8_s(v128.load(at + row)),
  );
  return i32x4.add(outer, i32x4.extadd_pairwise_i16x8_s(v128.load(at)));
}

/**
 * Turns a channel image, less its outermost pixels, into a cell image: each vote becomes `gain` x the root of
 * its share of all the votes in the 3 x 3 pixels around it.
 */
export function normaliseCells(
  channels: usize,
  width: i32,
  height: i32,
  gain: f32,
  epsilon: f32,
  cells: usize,
): void {
  const row = 16 * width;
  for (let y = 1; y < height - 1; y++) {
    let at = channels + y * row + 16;
    let left = columnSums(at - 16, row);
    let middle = columnSums(at, row);
    for (let x = 1; x < width - 1; x++, at += 16, cells += 8) {
      const right = columnSums(at + 16, row);
      const total = sumFloats(f32x4.convert_i32x4_s(i32x4.add(i32x4.add(left, middle), right)));
      const factors = f32x4.splat((gain * gain) / (total + epsilon));
      storeRoots(cells, v128.load(at), factors);
      left = middle;
      middle = right;
    }
  }
}

/**
 * Scores every window of `side` x `side` cells (an even number) by a network with one hidden layer, laid out
 * as for `applyRegressor`, and one output with no bias. `scratch` holds a window and the hidden layer.
 */
export function scanWindows(
  cells: usize,
  width: i32,
  height: i32,
  side: i32,
  weights: usize,
  scales: usize,
  biases: usize,
  units: i32,
  outputWeights: usize,
  scratch: usize,
  scores: usize,
): void {
  const length = 8 * side * side;
  const hidden = scratch + length;
  for (let y = 0; y <= height - side; y++) {
    for (let x = 0; x <= width - side; x++, scores += 4) {
      for (let line = 0, to = scratch; line < side; line++) {
        const from = cells + 8 * ((y + line) * width + x);
        for (let i = 0; i < 8 * side; i += 16, to += 16) v128.store(to, v128.load(from + i));
      }
      applyRegressor(weights, scales, units, length, scratch, biases, hidden);
      let sums = f32x4.splat(0);
      for (let i = 0; i < 4 * units; i += 16) {
        const active = f32x4.pmax(v128.load(hidden + i), f32x4.splat(0));
        sums = f32x4.add(sums, f32x4.mul(active, v128.load(outputWeights + i)));
      }
      store<f32>(scores, sumFloats(sums));
    }
  }
}

/** floats = (bytes - centre) x scale, for a `count` that is a multiple of 8. */
export function standardise(bytes: usize, count: i32, centre: i32, scale: f32, floats: usize): void {
  const scales = f32x4.splat(scale);
  for (let i = 0; i < count; i += 8, floats += 32) {
    const shorts = i16x8.sub(v128.load8x8_s(bytes + i), i16x8.splat(<i16>centre));
    v128.store(floats, f32x4.mul(lowFloats(shorts), scales));
    v128.store(floats, f32x4.mul(highFloats(shorts), scales), 16);
  }
}

/**
 * Reads the floats at `count` addresses (a multiple of 16), rectifies them, and writes them as 7-bit levels, of which
 * the largest is 127. Returns the value of one level. `scratch` holds the floats.
 */
export function gatherLevels(sources: usize, count: i32, scratch: usize, levels: usize): f32 {
  let largest = f32x4.splat(1e-6);
  for (let at = 0; at < 4 * count; at += 16) {
    let values = v128.load32_zero(load<usize>(sources + at));
    values = v128.load32_lane(load<usize>(sources + at, 4), values, 1);
    values = v128.load32_lane(load<usize>(sources + at, 8), values, 2);
    values = v128.load32_lane(load<usize>(sources + at, 12), values, 3);
    largest = f32x4.pmax(largest, values);
    v128.store(scratch + at, f32x4.pmax(f32x4.splat(0), values));
  }
  largest = f32x4.pmax(largest, f32x4.shuffle(largest, largest, 2, 3, 0, 1));
  largest = f32x4.pmax(largest, f32x4.shuffle(largest, largest, 1, 0, 3, 2));
  const gains = f32x4.div(f32x4.splat(127), largest);
  for (const end = levels + count; levels < end; levels += 8, scratch += 32)
    storeLevels(levels, f32x4.mul(v128.load(scratch), gains), f32x4.mul(v128.load(scratch, 16), gains));
  return f32x4.extract_lane(largest, 0) / 127;
}

/**
 * Applies each group of a layer: `applyRegressor` if there are `scales`, or else `applyRectified`. `sizes` holds each
 * group's numbers of inputs and of units, and every other operand holds one group's part after another's.
 */
export function applyGroups(
  sizes: usize,
  groups: i32,
  inputs: usize,
  weights: usize,
  scales: usize,
  biases: usize,
  outputs: usize,
  scratch: usize,
): void {
  const bytes = scales ? 1 : 4;
  for (let done = 0; groups > 0; groups--, sizes += 8) {
    const length = load<i32>(sizes);
    const units = load<i32>(sizes, 4);
    if (scales) applyRegressor(weights, scales + done, units, length, inputs, biases + done, outputs + done);
    else applyRectified(inputs, length, weights, units, biases + done, outputs + done, scratch);
    inputs += bytes * length;
    weights += bytes * length * units;
    done += 4 * units;
  }
}

/** outputs = biases + max(inputs, 0) x weights, which has a row for each input. `scratch` holds 8 bytes a row. */
function applyRectified(
  inputs: usize,
  rows: i32,
  weights: usize,
  columns: i32,
  biases: usize,
  outputs: usize,
  scratch: usize,
): void {
  // Reading the weights takes most of the time, so the rows that count are listed first, without a branch.
  let end = scratch;
  for (const last = inputs + 4 * rows; inputs < last; inputs += 4, weights += 4 * columns) {
    const bits = load<i32>(inputs);
    store<i32>(end, bits);
    store<usize>(end, weights, 4);
    end += 8 * i32(bits > 0);
  }
  for (let column = 0; column < 4 * columns; column += 16)
    v128.store(outputs + column, v128.load(biases + column));
  let listed = scratch;
  for (; listed + 32 <= end; listed += 32) addFourRows(listed, 4 * columns, outputs);
  for (; listed < end; listed += 8) addScaled(outputs, load<usize>(listed, 4), load<f32>(listed), columns);
}

/** Each entry of the list is an input and the address of its row. */
function addFourRows(listed: usize, rowBytes: i32, outputs: usize): void {
  const a = v128.load32_splat(listed),
    b = v128.load32_splat(listed, 8),
    c = v128.load32_splat(listed, 16),
    d = v128.load32_splat(listed, 24);
  const rowA = load<usize>(listed, 4),
    rowB = load<usize>(listed, 12),
    rowC = load<usize>(listed, 20),
    rowD = load<usize>(listed, 28);
  for (let at = 0; at < rowBytes; at += 16) {
    let sums = f32x4.add(v128.load(outputs + at), f32x4.mul(v128.load(rowA + at), a));
    sums = f32x4.add(sums, f32x4.mul(v128.load(rowB + at), b));
    sums = f32x4.add(sums, f32x4.mul(v128.load(rowC + at), c));
    v128.store(outputs + at, f32x4.add(sums, f32x4.mul(v128.load(rowD + at), d)));
  }
}

/** One step of Adam (β = 0.9, 0.99) on weights first multiplied by `keep`. It clears the gradients. */
export function adamStep(
  weights: usize,
  gradients: usize,
  means: usize,
  squares: usize,
  count: i32,
  rate: f32,
  keep: f32,
): void {
  for (let i = 0; i < 4 * count; i += 16) {
    // Without the offset, a silent unit's means would decay into subnormal numbers, which are slow.
    const gradient = f32x4.add(v128.load(gradients + i), f32x4.splat(1e-15));
    const mean = toward(v128.load(means + i), gradient, 0.1);
    const square = toward(v128.load(squares + i), f32x4.mul(gradient, gradient), 0.01);
    const step = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), f32x4.splat(1e-6)));
    const kept = f32x4.mul(v128.load(weights + i), f32x4.splat(keep));
    v128.store(weights + i, f32x4.sub(kept, f32x4.mul(step, f32x4.splat(rate))));
    v128.store(means + i, mean);
    v128.store(squares + i, square);
    v128.store(gradients + i, f32x4.splat(0));
  }
}

function toward(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), f32x4.splat(share)));
}

/**
 * Gives what normalisation removes from a square of 4 x 4 cells: each one's mean, and then each one's deviation,
 * relative to the whole window's. The cells start after a border of one cell and one row. `side` is even.
 */
export function shadeCells(
  canvas: usize,
  width: i32,
  side: i32,
  epsilon: f64,
  moments: usize,
  features: usize,
): void {
  const count = side * side;
  let total: f64 = 0;
  let squares: f64 = 0;
  for (let cell = 0; cell < count; cell += 2) {
    let at = canvas + 2 * ((4 * (cell / side) + 5) * width + 4 * (cell % side) + 4);
    let sums = i32x4.splat(0);
    // A lane holds eight squares of 14 bits, which just fit.
    let products = i32x4.splat(0);
    for (let row = 0; row < 4; row++, at += 2 * width) {
      const pixels = v128.load(at);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_s(pixels));
      products = i32x4.add(products, i32x4.dot_i16x8_s(pixels, pixels));
    }
    const means = cellMeans(sums);
    const meanSquares = cellMeans(products);
    const variances = f64x2.sub(meanSquares, f64x2.mul(means, means));
    v128.store64_lane(moments + 4 * cell, f32x4.demote_f64x2_zero(means), 0);
    v128.store64_lane(moments + 4 * (count + cell), f32x4.demote_f64x2_zero(variances), 0);
    total += f64x2.extract_lane(means, 0) + f64x2.extract_lane(means, 1);
    squares += f64x2.extract_lane(meanSquares, 0) + f64x2.extract_lane(meanSquares, 1);
  }
  const mean = total / count;
  const scale = f32x4.splat(<f32>(1 / (sqrt(max(0, squares / count - mean * mean)) + epsilon)));
  for (let cell = 0; cell < count; cell += 4) {
    const offsets = f32x4.mul(f32x4.sub(v128.load(moments + 4 * cell), f32x4.splat(<f32>mean)), scale);
    const deviations = f32x4.mul(f32x4.sqrt(v128.load(moments + 4 * (count + cell))), scale);
    storeShades(features + cell, f32x4.add(f32x4.splat(56), f32x4.mul(f32x4.splat(28), offsets)));
    storeShades(features + count + cell, f32x4.mul(f32x4.splat(90), f32x4.sqrt(deviations)));
  }
}

/** Two neighbouring lanes hold each cell's sum over its 16 pixels. */
function cellMeans(sums: v128): v128 {
  const even = f64x2.convert_low_i32x4_s(i32x4.shuffle(sums, sums, 0, 2, 0, 2));
  const odd = f64x2.convert_low_i32x4_s(i32x4.shuffle(sums, sums, 1, 3, 1, 3));
  return f64x2.mul(f64x2.add(even, odd), f64x2.splat(0.0625));
}

/** Stores four bytes from 0 to 127. */
function storeShades(at: usize, levels: v128): void {
  const whole = i32x4.max_s(i32x4.trunc_sat_f32x4_s(levels), i32x4.splat(0));
  const halves = i16x8.narrow_i32x4_s(whole, whole);
  v128.store32_lane(at, i8x16.narrow_i16x8_s(halves, halves), 0);
}
