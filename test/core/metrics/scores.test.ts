import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ErrorDistribution } from '../../../src/core/metrics/error-distribution.ts';
import { ScoreAccumulator } from '../../../src/core/metrics/scores.ts';
import { similarity, transformShape } from '../../../src/core/shapes/affine.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';

const mean = openModel('face49').meanShape;

/** A face whose outer eye corners are 100 px apart. */
function face(x: number, y = 0) {
  return { scheme: 'face49', points: transformShape(similarity(100, 0, { x, y }), mean) };
}

function scored(...frames) {
  const accumulator = new ScoreAccumulator(['face49']);
  for (const [labels, fits] of frames) accumulator.add(labels, [fits]);
  return accumulator.results()[0];
}

test('each group is divided by its own number of points', () => {
  const fit = face(0);
  fit.points[2 * 31] += 10;
  const { nme, groups } = scored([[face(0)], [fit]]);
  expect(nme).toBeCloseTo(0.1 / 49, 9);
  expect(groups.all.rmse).toBeCloseTo(8 / 7, 9);
  expect(groups.eyeCorners.rmse).toBe(0);
  expect(groups.mouthCorners.rmse).toBeCloseTo(8 / Math.SQRT2, 9);
});

test('fits are matched by overlap, and a face not found fails but is left out of the means', () => {
  const scores = scored([
    [face(0), face(300), face(600)],
    [face(900), face(303, 4), face(1.8, 2.4)],
  ]);
  expect(scores).toMatchObject({
    faces: 3,
    notFound: 1,
    failureRate: 1 / 3,
    groups: { all: { leftOut: 1 } },
  });
  expect(scores.nme).toBeCloseTo(0.04, 9);
  expect(scores.auc).toBeCloseTo((5 / 8 + 3 / 8) / 3, 9);
  expect(scores.ced.shares.at(-1)).toBe(2 / 3);
});

test('one fit never serves two labels', () => {
  expect(scored([[face(0), face(20)], [face(18)]]).notFound).toBe(1);
});

test('missing points are not scored, and a label without an eye corner is counted apart', () => {
  const [mouthless, eyeless] = [face(0), face(0)];
  mouthless.points.fill(NaN, 62);
  eyeless.points.fill(NaN, 38, 40);
  const scores = scored([[mouthless], [face(2)]], [[eyeless], [face(0)]]);
  expect(scores).toMatchObject({
    faces: 1,
    unscored: 1,
    points: 31,
    groups: { mouthCorners: { rmse: null, leftOut: 1 } },
  });
  expect(scores.nme).toBeCloseTo(0.02, 9);
});

test('points of unknown meaning are normalised by face size', () => {
  const box = (x) => ({ scheme: 'points3', points: Float64Array.of(x, 0, x + 25, 0, x, 100) });
  const accumulator = new ScoreAccumulator(['points3']);
  accumulator.add([box(0)], [[box(1)]]);
  expect(accumulator.results()[0]).toMatchObject({ normaliser: 'face size', nme: 1 / 50 });
  expect(() => accumulator.add([face(0)], [[]])).toThrow('Wrong point count');
});

test('the AUC is the area under the CED, and the failure rate is what the CED lacks', async () => {
  const error = fc.oneof(fc.double({ min: 0, max: 0.2, noNaN: true }), fc.constant(Infinity));
  await fc.assert(
    fc.property(fc.array(error, { minLength: 1 }), (errors) => {
      const tally = new ErrorDistribution(0.08, 0.08);
      for (const value of errors) tally.add(value);
      const { shares } = tally.curve;
      expect(Math.abs(tally.auc - shares.slice(1).reduce((a, b) => a + b) / 100)).toBeLessThan(0.0101);
      expect(tally.failureRate).toBeCloseTo(1 - shares.at(-1), 9);
    }),
  );
});

test('a point that one run lacks on a face is scored for no run', () => {
  const [astray, partial] = [face(0), face(0)];
  astray.points[0] += 50;
  partial.points.fill(NaN, 0, 2);
  const accumulator = new ScoreAccumulator(['face49', 'face49']);
  accumulator.add([face(0)], [[astray], [partial]]);
  expect(accumulator.results()).toMatchObject([
    { nme: 0, points: 48 },
    { nme: 0, points: 48 },
  ]);
});
