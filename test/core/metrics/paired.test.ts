import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { clusteredMean } from '../../../src/core/metrics/confidence-interval.ts';
import { pairErrors } from '../../../src/core/metrics/paired.ts';
import { Random } from '../../../src/core/random.ts';

const range = (length: number) => Array.from({ length }, (_, i) => i);

function pair(columns: number[][], origins = {}) {
  const faces = range(columns[0].length);
  const none = faces.map(() => 0);
  return pairErrors(columns, faces, { subjects: none, sequences: none, frames: faces, ...origins });
}

/** The share of samples whose interval holds 0, the true difference. */
function coverage(sample: () => ReturnType<typeof pair>, trials = 1000) {
  const held = range(trials).filter(() => {
    const [low, high] = sample().differences[0].interval;
    return low <= 0 && high >= 0;
  });
  return held.length / trials;
}

/** Differences of which the share `alike` of the variance is their subject's. */
function subjectsOf(sizes: number[], alike: number, random: Random) {
  const subjects = sizes.flatMap((size, i) => range(size).map(() => i + 1));
  const effects = sizes.map(() => Math.sqrt(alike) * random.normal());
  const gaps = subjects.map((id) => effects[id - 1] + Math.sqrt(1 - alike) * random.normal());
  return pair([gaps.map(() => 0), gaps], { subjects });
}

test("on Student's sleep data it is the paired t interval", () => {
  const first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  expect(pair([first, second]).differences).toEqual([
    { mean: expect.closeTo(1.58, 9), interval: [expect.closeTo(0.7001142, 6), expect.closeTo(2.4598858, 6)] },
  ]);
});

test('repeating every face of every subject adds no certainty', async () => {
  const cluster = fc.record({
    count: fc.integer({ min: 1, max: 50 }),
    sum: fc.integer({ min: -99, max: 99 }),
  });
  await fc.assert(
    fc.property(fc.array(cluster, { minLength: 2 }), fc.integer({ min: 2, max: 1000 }), (clusters, times) => {
      const { interval } = clusteredMean(clusters);
      const repeated = clusteredMean(
        clusters.map(({ count, sum }) => ({ count: count * times, sum: sum * times })),
      );
      expect(repeated.interval).toEqual(interval.map((end) => expect.closeTo(end, 6)));
    }),
  );
});

test('a difference is that of the paired means, and swapping the runs mirrors it', async () => {
  const error = fc.oneof({ weight: 6, arbitrary: fc.nat(100) }, fc.constantFrom(Infinity, NaN));
  await fc.assert(
    fc.property(fc.array(fc.tuple(error, error, fc.nat(4)), { minLength: 1 }), (faces) => {
      const [a, b, subjects] = range(3).map((i) => faces.map((face) => face[i]));
      const [ab, ba] = [pair([a, b], { subjects }), pair([b, a], { subjects })];
      const paired = faces.filter(([x, y]) => Number.isFinite(x + y));
      expect([ab.paired, ab.leftOut]).toEqual([paired.length, faces.length - paired.length]);
      fc.pre(paired.length > 0);
      expect(ab.means[0]).toBeCloseTo(paired.reduce((sum, [x]) => sum + x, 0) / paired.length, 9);
      expect(ab.differences[0].mean).toBeCloseTo(ab.means[1] - ab.means[0], 9);
      expect(ba.differences[0].interval ?? []).toEqual(
        (ab.differences[0].interval ?? []).toReversed().map((end) => expect.closeTo(-end, 9)),
      );
    }),
  );
});

test('with equal subjects, 95% of intervals hold the truth, however alike their faces are', () => {
  const random = new Random(1);
  for (const [count, alike] of [
    [3, 0.9],
    [8, 0],
    [30, 0.5],
  ]) {
    const held = coverage(
      () =>
        subjectsOf(
          range(count).map(() => 4),
          alike,
          random,
        ),
      2000,
    );
    expect(Math.abs(held - 0.95)).toBeLessThan(0.015);
  }
});

test('unequal subjects never make the intervals too narrow', async () => {
  const sizes = fc.array(fc.constantFrom(1, 2, 5, 12, 60), { minLength: 2, maxLength: 16, size: 'max' });
  await fc.assert(
    fc.property(sizes, fc.constantFrom(0, 0.3, 1), fc.nat(), (some, alike, seed) => {
      const random = new Random(seed);
      expect(coverage(() => subjectsOf(some, alike, random), 600)).toBeGreaterThan(0.915);
    }),
    { numRuns: 20 },
  );
});

test("one clip's frames are not taken as independent", () => {
  const random = new Random(2);
  const clip = (sequence: number) => () => {
    let drift = random.normal();
    const gaps = range(300).map(() => (drift = 0.9 * drift + Math.sqrt(0.19) * random.normal()));
    return pair([gaps.map(() => 0), gaps], { sequences: gaps.map(() => sequence) });
  };
  expect(coverage(clip(1))).toBeGreaterThan(0.92);
  expect(coverage(clip(0), 200)).toBeLessThan(0.5);
});

test.each([
  [{ subjects: [1, 1, 2, 0], sequences: [1, 2, 1, 0] }, 'subject', 3],
  [{ subjects: [1, 1, 1, 1], sequences: [1, 1, 2, 2] }, 'sequence', 2],
  [{ subjects: [1, 1, 1, 1], sequences: [1, 1, 1, 1] }, 'stretch', 4],
  [{ frames: [7, 7, 8, 9] }, 'frame', 3],
  [{ frames: [7, 7, 7, 7] }, 'frame', 1],
])('%j is clustered by %s', (origins, unit, units) => {
  const result = pair([range(4), [2, 7, 1, 8]], origins);
  expect(result).toMatchObject({ unit, units });
  expect(result.differences[0].interval === null).toBe(units === 1);
});
