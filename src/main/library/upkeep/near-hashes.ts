import { setImmediate as breathe } from 'node:timers/promises';

const BANDS = 4;
const BAND_BITS = 16;
const SLICE_MS = 10;

function bitCount(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Joins 64-bit hashes that differ in at most `distance` (up to 7) bits, and returns for each the index of
 * the first of its group. Multi-index hashing: of two such hashes' four 16-bit bands, one pair differs in
 * at most a quarter of those bits, so only hashes that meet in a band's table are compared.
 */
export async function groupNearHashes(
  hashes: BigUint64Array,
  distance: number,
  signal?: AbortSignal,
): Promise<Int32Array> {
  const words = new Int32Array(hashes.buffer, hashes.byteOffset, 2 * hashes.length);
  const bands = new Uint16Array(hashes.buffer, hashes.byteOffset, BANDS * hashes.length);
  const flips = [0, ...(distance < BANDS ? [] : Array.from({ length: BAND_BITS }, (_, bit) => 1 << bit))];
  // Each bucket is a chain through `earlier`, starting at `latest`.
  const latest = new Int32Array(BANDS << BAND_BITS).fill(-1);
  const earlier = new Int32Array(bands.length);
  const parents = Int32Array.from({ length: hashes.length }, (_, i) => i);
  const rootOf = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]!]!;
    return index;
  };
  const firstWith = new Map<bigint, number>();
  let deadline = performance.now() + SLICE_MS;
  for (let i = 0; i < hashes.length; i++) {
    const twin = firstWith.get(hashes[i]!);
    if (twin !== undefined) {
      parents[i] = twin;
      continue;
    }
    firstWith.set(hashes[i]!, i);
    for (let band = 0; band < BANDS; band++) {
      const bucket = (band << BAND_BITS) | bands[BANDS * i + band]!;
      for (const flip of flips) {
        for (let other = latest[bucket ^ flip]!; other >= 0; other = earlier[BANDS * other + band]!) {
          if (
            bitCount(words[2 * i]! ^ words[2 * other]!) +
              bitCount(words[2 * i + 1]! ^ words[2 * other + 1]!) >
            distance
          )
            continue;
          const [a, b] = [rootOf(i), rootOf(other)];
          parents[Math.max(a, b)] = Math.min(a, b);
        }
      }
      earlier[BANDS * i + band] = latest[bucket]!;
      latest[bucket] = i;
    }
    if (performance.now() < deadline) continue;
    await breathe();
    signal?.throwIfAborted();
    deadline = performance.now() + SLICE_MS;
  }
  return parents.map((_, i) => rootOf(i));
}
