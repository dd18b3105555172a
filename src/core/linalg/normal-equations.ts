import { roundUp } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { block, rowOf, symmetrise, zeroMatrix, type Matrix } from './matrix.ts';

/** A feature is a byte from 0 to 127, standing for 0 to 1. */
export const FEATURE_SCALE = 127;
/** A batch is small enough that its integer sums cannot overflow and its panels stay in the cache. */
export const BATCH_SAMPLES = 2048;
/** Samples enter a batch in groups that fill whole cache lines, so that threads never share one. */
export const SAMPLE_GROUP = 8;
/** Targets lie within ± this. They are stored after the features, as two signed base-128 digits each. */
const TARGET_RANGE = 2;
const TARGET_SCALE = (127 * 128) / TARGET_RANGE;
/** A panel has one spare cache line, or every panel would fall in the same cache set. */
const PANEL_BYTES = 8 * BATCH_SAMPLES + 64;
const STRIP_ROWS = 32;

/**
 * D = A Aᵀ and C = Y Aᵀ, summed batch by batch so that memory does not grow with the samples.
 * It is plain data in shared memory: threads fill different samples, then sum different strips.
 */
export interface NormalEquations {
  /** A multiple of 16. */
  features: number;
  outputs: number;
  batch: number;
  sums: Matrix;
}

export function createEquations(kernels: Kernels, features: number, outputs: number): NormalEquations {
  const sums = zeroMatrix(kernels, features + roundUp(2 * outputs, 16), features);
  return { features, outputs, sums, batch: kernels.heap.reserve((sums.rows / 8) * PANEL_BYTES) };
}

/** Puts a group of samples into the batch from `slot` on. `describe` writes features and returns targets. */
export function fillGroup(
  kernels: Kernels,
  { features, outputs, batch, sums }: NormalEquations,
  slot: number,
  describe: (sample: number, features: Int8Array) => ArrayLike<number> | undefined,
): void {
  using _ = kernels.heap.scope();
  const group = kernels.heap.zeros(Int8Array, SAMPLE_GROUP * sums.rows);
  for (let sample = 0; sample < SAMPLE_GROUP; sample++) {
    const start = sample * sums.rows;
    const targets = describe(sample, group.subarray(start, start + features));
    if (!targets) continue;
    for (let i = 0; i < outputs; i++) {
      const value = Math.round(Math.max(-TARGET_RANGE, Math.min(TARGET_RANGE, targets[i]!)) * TARGET_SCALE);
      const high = Math.round(value / 128);
      group[start + features + 2 * i] = high;
      group[start + features + 2 * i + 1] = value - 128 * high;
    }
  }
  for (let sample = 0; sample < SAMPLE_GROUP; sample += 4) {
    const samples = group.byteOffset + sample * sums.rows;
    kernels.interleaveSamples(samples, sums.rows, batch + 8 * (slot + sample), PANEL_BYTES);
  }
}

export function stripCount({ sums }: NormalEquations): number {
  return Math.ceil(sums.rows / STRIP_ROWS);
}

/** Adds the batch's first `samples` to one strip of the sums. Strip 0 is the longest, to be started first. */
export function sumStrip(kernels: Kernels, equations: NormalEquations, samples: number, strip: number): void {
  const { features, batch, sums } = equations;
  const { address, rowStride } = sums;
  const end = sums.rows - strip * STRIP_ROWS;
  const first = Math.max(0, end - STRIP_ROWS);
  const filled = roundUp(samples, SAMPLE_GROUP);
  const scale = FEATURE_SCALE ** -2;
  kernels.accumulateGram(batch, PANEL_BYTES, filled, first, end, features, scale, address, rowStride);
}

/** D is (features × features), and C is (outputs × features). */
export interface Moments {
  d: Matrix;
  c: Matrix;
}

/** The moments of the batches so far. Further batches may still be added. */
export function finishEquations(kernels: Kernels, { features, outputs, sums }: NormalEquations): Moments {
  const d = block(sums, 0, 0, features, features);
  symmetrise(kernels, d);
  const c = zeroMatrix(kernels, outputs, features);
  for (let i = 0; i < outputs; i++) {
    const high = rowOf(kernels, sums, features + 2 * i);
    const low = rowOf(kernels, sums, features + 2 * i + 1);
    rowOf(kernels, c, i).set(
      high.map((value, j) => ((128 * value + low[j]!) * FEATURE_SCALE) / TARGET_SCALE),
    );
  }
  return { d, c };
}
