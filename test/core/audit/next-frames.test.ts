import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { allocate, chooseFrames } from '../../../src/core/audit/next-frames.ts';
import { featureCount } from '../../../src/core/features/face-features.ts';
import { createViewFitter } from '../../../src/core/models/registry.ts';
import { Random } from '../../../src/core/random.ts';
import { loadDetector } from '../../../src/worker/models/detector.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';
import { kernels } from '../../support/kernels.ts';

const { views } = createViewFitter(kernels, loadDetector(kernels), openModel('views68'));
const { meanShape, stages } = views[0].predictor.model;
const length = featureCount(stages.at(-1).plan, 68);

/** Faces of one pose look much the same, and unlike those of any other. */
function described(pose: number, index = 0) {
  const [common, own] = [new Random(pose), new Random(pose, index + 1)];
  const features = Int8Array.from({ length }, () => 20 + common.below(80) + own.below(6));
  const shape = Float32Array.from(meanShape, (value, i) => value + (i % 2 ? 0 : 0.1 * pose));
  return { descriptor: { features, shape }, viewIndex: 0, error: 0.03 };
}

const poses = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2];
const open = poses.map(described);

test('it covers the commonest pose first, and each other pose before any twice', () => {
  const choices = chooseFrames(views, open, [], 3);
  expect(choices.map(({ index }) => poses[index])).toEqual([1, 2, 0]);
  expect(choices.map(({ clusterSizes }) => clusterSizes.reduce((a, b) => a + b))).toEqual([10, 10, 10]);
  expect(choices[2].clusterSizes).toEqual([6, 3, 1]);
});

test('a pose that has a label is not asked for again, and no frame is chosen twice', () => {
  const choices = chooseFrames(views, open, [described(1, 99)], 50);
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
