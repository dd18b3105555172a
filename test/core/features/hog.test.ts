import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blockNorms, descriptorLength } from '../../../src/core/features/descriptor.ts';
import { Hog } from '../../../src/core/features/hog.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

const SIDE = 48;

function describe(descriptor, grey: (x: number, y: number) => number, point = [23.5, 23.5]) {
  const pixels = Array.from({ length: SIDE * (SIDE + 2) }, (_, i) =>
    Math.round(64 * grey(i % SIDE, Math.floor(i / SIDE) - 1)),
  );
  const canvas = { address: kernels.heap.copy(Int16Array, pixels).byteOffset, width: SIDE, height: SIDE + 2 };
  const features = kernels.heap.zeros(Int8Array, descriptorLength(descriptor));
  new Hog(kernels, descriptor).describe(canvas, kernels.heap.copy(Float32Array, point), features.byteOffset);
  return [...features];
}

const sum = (values: number[]) => values.reduce((a, b) => a + b);
const l2 = (values: number[]) => values.map((value) => value / Math.hypot(...values));
const norms = {
  l2,
  'l2-hys': (values) => l2(l2(values).map((value) => Math.min(value, 0.2))),
  l1: (values) => values.map((value) => value / sum(values)),
  'l1-sqrt': (values) => values.map((value) => Math.sqrt(value / sum(values))),
};

test("the thesis's HOG agrees with its definition under each block norm", async () => {
  await fc.assert(
    fc.property(fc.constantFrom(...blockNorms), fc.nat(), (norm, seed) => {
      const grey = (x, y) => 128 + 60 * Math.sin(x / 4 + y / 7 + seed) + new Random(seed, x, y).below(20);
      const level = (x, y) => Math.round(64 * grey(x, y));
      const expected = [0, 1, 2].flatMap((row) =>
        [0, 1, 2].flatMap((column) => {
          const bins = Array.from({ length: 9 }, () => 0);
          for (let i = 0; i < 144; i++) {
            const [x, y] = [12 + 6 * column + (i % 12), 12 + 6 * row + Math.floor(i / 12)];
            const [dx, dy] = [level(x + 1, y) - level(x - 1, y), level(x, y + 1) - level(x, y - 1)];
            const bin = Math.floor((((Math.atan2(dy, dx) * 180) / Math.PI + 360) % 360) / 40);
            bins[bin] = Math.max(bins[bin], Math.hypot(dx, dy));
          }
          return norms[norm](bins);
        }),
      );
      const gaps = describe({ kind: 'max', norm, gain: 1 }, grey).map((value, i) =>
        Math.abs(value - 127 * expected[i]),
      );
      expect(Math.max(...gaps)).toBeLessThan(1);
    }),
    { numRuns: 40 },
  );
});

test('soft votes go to the two bins beside the gradient, and point where it points', async () => {
  await fc.assert(
    fc.property(fc.constantFrom(4, 6, 8), fc.integer({ min: 0, max: 359 }), (bins, degrees) => {
      const angle = (degrees * Math.PI) / 180;
      const descriptor = {
        kind: 'soft',
        bins,
        grids: [{ level: 2, cells: 1, spacing: 1 }],
        norm: 'l2',
        gain: 1,
      };
      const votes = describe(
        descriptor,
        (x, y) => 128 + 3 * ((x - 24) * Math.cos(angle) + (y - 24) * Math.sin(angle)),
      );
      const along = (part) => sum(votes.map((vote, bin) => vote * part((2 * Math.PI * bin) / bins - angle)));
      expect(Math.abs(Math.atan2(along(Math.sin), along(Math.cos)))).toBeLessThan(0.02);
      expect(votes.filter((vote) => vote > 1).length).toBeLessThanOrEqual(2);
    }),
  );
});

test('a soft grid is centred on its point, to a fraction of a pixel', () => {
  const descriptor = {
    kind: 'soft',
    bins: 4,
    grids: [{ level: 1, cells: 2, spacing: 2 }],
    norm: 'l1',
    gain: 2,
  };
  const edge = (x) => 128 + 100 * Math.tanh((x - 22.3) / 2);
  const imbalance = (x: number) => {
    const features = describe(descriptor, edge, [x, 24.6]);
    return sum(features.slice(0, 4)) - sum(features.slice(4, 8));
  };
  expect(imbalance(22.1)).toBeLessThan(0);
  expect(imbalance(22.5)).toBeGreaterThan(0);
});

test("the canvas's sides add no edge", () => {
  const descriptor = {
    kind: 'soft',
    bins: 4,
    grids: [{ level: 2, cells: 1, spacing: 1 }],
    norm: 'l2',
    gain: 1,
  };
  for (const x of [0, SIDE - 1])
    expect(describe(descriptor, (u) => 4 * u, [x, 24]).map(Math.sign)).toEqual([1, 0, 0, 0]);
});
