import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../src/core/random.ts';
import { chooseFrames, allocate } from '../../../src/core/audit/next-frames.ts';
import { ResidualKernel } from '../../../src/core/models/sdm/fit/residual-kernel.ts';
import { span } from '../../../src/core/shapes/scheme.ts';
import { kernels } from '../../support/kernels.ts';

const likeness = new ResidualKernel(kernels, [{ coordinates: span(0, 3), features: span(0, 63) }], undefined);

/** Faces of one pose look much the same, and unlike those of any other. */
function glimpse(pose: number, index = 0) {
  const [common, own] = [new Random(pose), new Random(pose, index + 1)];
  const features = Int8Array.from({ length: 64 }, () => 20 + common.below(80) + own.below(6));
  return { features, shape: Float32Array.of(0.2 * pose, 0, 1, 0), error: 0.03 };
}

const poses = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2];
const open = poses.map(glimpse);

test('it covers the commonest pose first, and each other pose before any twice', () => {
  const choices = chooseFrames(likeness, open, [], 3);
  expect(choices.map(({ index }) => poses[index])).toEqual([1, 2, 0]);
  expect(choices.map(({ clusterSizes: followers }) => followers.reduce((a, b) => a + b))).toEqual([
    10, 10, 10,
  ]);
  expect(choices[2].clusterSizes).toEqual([6, 3, 1]);
});

test('a pose that has a label is not asked for again, and no frame is chosen twice', () => {
  const choices = chooseFrames(likeness, open, [glimpse(1, 99)], 50);
  expect(choices.slice(0, 2).map(({ index }) => poses[index])).toEqual([2, 0]);
  expect(choices.map(({ index }) => index).toSorted((a, b) => a - b)).toEqual([...poses.keys()]);
});

test('corrections are shared out by gain, and never more than a subject has choices', async () => {
  expect(allocate([[5, 1, 9], [4, 3], []], 4)).toEqual([0, 1, 1, 0]);
  await fc.assert(
    fc.property(fc.array(fc.array(fc.nat(9))), fc.nat(20), (gains, count) => {
      const shares = allocate(gains, count);
      expect(shares).toHaveLength(Math.min(count, gains.flat().length));
      gains.forEach((own, i) =>
        expect(shares.filter((one) => one === i).length).toBeLessThanOrEqual(own.length),
      );
    }),
  );
});
