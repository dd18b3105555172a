import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GREY_LEVEL } from '../../../../src/core/features/hog.ts';
import { Random } from '../../../../src/core/random.ts';
import { kernels } from '../../../support/kernels.ts';

const SIDE = 12;
const WHITE = 255 * GREY_LEVEL;

function expectPlainMoments(levelBefore: (i: number) => number, levelAfter: (i: number) => number) {
  using _ = kernels.heap.scope();
  const [before, after] = [levelBefore, levelAfter].map((level) =>
    kernels.heap.copy(
      Int16Array,
      Array.from({ length: SIDE ** 2 }, (_, i) => level(i)),
    ),
  );
  const expected = [0, 0, 0, 0, 0, 0];
  for (let i = 0; i < 49; i++) {
    const at = (1 + Math.floor(i / 7)) * SIDE + 1 + (i % 7);
    const [x, y] = [1, SIDE].map(
      (step) => (before[at + step] + after[at + step] - before[at - step] - after[at - step]) >> 2,
    );
    const t = before[at] - after[at];
    [x * x, x * y, y * y, x * t, y * t, t * t].forEach((product, k) => (expected[k] += product));
  }
  const found = kernels.heap.zeros(Float64Array, 6);
  kernels.flowMoments(
    before.byteOffset + 2 * (SIDE + 1),
    after.byteOffset + 2 * (SIDE + 1),
    SIDE,
    found.byteOffset,
  );
  expect([...found]).toEqual(expected);
}

test("a window's moments are the plain sums, up to a change from black to white", async () => {
  await fc.assert(
    fc.property(fc.nat(), (seed) => {
      const random = new Random(seed);
      const level = () => (seed % 2 ? random.below(WHITE + 1) : WHITE * random.below(2));
      expectPlainMoments(level, level);
    }),
  );
  expectPlainMoments(
    () => 0,
    () => WHITE,
  );
  const stripes = (i: number) => (i & 2 ? WHITE : 0);
  expectPlainMoments(stripes, stripes);
});
