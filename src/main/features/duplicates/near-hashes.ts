import { setImmediate } from 'node:timers/promises';
import { DisjointSets } from './disjoint-sets.ts';

const BANDS = 4;
const BAND_BITS = 16;
const SLICE_MS = 10;
/** The limit is for each picture, since a long video of a still scene has thousands of frames with nearly the same hash. */
const MAX_COMPARISONS = 500;

function bitCount(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * Joins pictures that are `alike` and whose 64-bit hashes differ in at most `distance` bits (up to 7), by multi-index
 * hashing. Two such hashes differ by at most a quarter of `distance` in one of their four 16-bit bands, so only hashes
 * that meet in a band's table are compared.
 */
export async function groupNearHashes(
  hashes: readonly (bigint | undefined)[],
  distance: number,
  alike: (a: number, b: number) => boolean,
  signal?: AbortSignal,
): Promise<DisjointSets> {
  const { buffer } = BigUint64Array.from(hashes, (hash) => hash ?? 0n);
  const words = new Int32Array(buffer);
  const bands = new Uint16Array(buffer);
  const flips = [0, ...(distance < BANDS ? [] : Array.from({ length: BAND_BITS }, (_, bit) => 1 << bit))];
  // A bucket holds the first picture of each hash, as a linked list that starts at `latest` and follows `earlier`.
  const latest = new Int32Array(BANDS << BAND_BITS).fill(-1);
  const earlier = new Int32Array(bands.length);
  const firstWith = new Map<bigint, number>();
  // A linked list, from the first picture of a hash, of the later ones that were not alike to any before them.
  const next = new Int32Array(hashes.length).fill(-1);
  const sets = new DisjointSets(hashes.length);
  let comparisons = 0;

  /** Joins picture `i` to the alike pictures on a list. Returns whether there was one. */
  const joinAlike = (i: number, first: number): boolean => {
    let joined = false;
    for (let other = first; other >= 0 && comparisons < MAX_COMPARISONS; other = next[other]!) {
      comparisons++;
      if (sets.find(other) === sets.find(i) || !alike(i, other)) continue;
      sets.join(i, other);
      joined = true;
    }
    return joined;
  };
  const joinNeighbours = (i: number): void => {
    const met = new Set<number>();
    for (let band = 0; band < BANDS; band++) {
      const bucket = (band << BAND_BITS) | bands[BANDS * i + band]!;
      for (const flip of flips) {
        for (let other = latest[bucket ^ flip]!; other >= 0; other = earlier[BANDS * other + band]!) {
          const bits =
            bitCount(words[2 * i]! ^ words[2 * other]!) + bitCount(words[2 * i + 1]! ^ words[2 * other + 1]!);
          if (bits === 0 || bits > distance || met.has(other)) continue;
          met.add(other);
          joinAlike(i, other);
          if (comparisons === MAX_COMPARISONS) return;
        }
      }
    }
  };

  let deadline = performance.now() + SLICE_MS;
  for (const [i, hash] of hashes.entries()) {
    if (performance.now() > deadline) {
      await setImmediate();
      signal?.throwIfAborted();
      deadline = performance.now() + SLICE_MS;
    }
    if (hash === undefined) continue;
    comparisons = 0;
    const first = firstWith.get(hash);
    if (first !== undefined && joinAlike(i, first)) continue;
    joinNeighbours(i);
    if (first !== undefined) {
      next[i] = next[first]!;
      next[first] = i;
      continue;
    }
    firstWith.set(hash, i);
    for (let band = 0; band < BANDS; band++) {
      const bucket = (band << BAND_BITS) | bands[BANDS * i + band]!;
      earlier[BANDS * i + band] = latest[bucket]!;
      latest[bucket] = i;
    }
  }
  return sets;
}
