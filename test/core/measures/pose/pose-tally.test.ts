import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { POSE_CLASSES, poseClass } from '../../../../src/core/head-geometry/angles.ts';
import { MISSED, PoseTally } from '../../../../src/core/measures/pose/pose-tally.ts';
import { sum } from '../../../../src/core/numbers.ts';

const turned = (yaw: number, pitch = NaN) => ({ yaw, pitch, roll: NaN });

function scoresOf(pairs: (readonly [truth: number, estimate: number])[]) {
  const tally = new PoseTally();
  for (const [truth, yaw] of pairs)
    tally.add(turned(truth), turned(yaw), Number.isNaN(yaw) ? MISSED : POSE_CLASSES.indexOf(poseClass(yaw)));
  return tally.scores;
}

test('a missed head is a wrong class and no angle error, and a frame without truth only occurs', () => {
  const scores = scoresOf([
    [0, 4],
    [0, 30],
    [15, -5],
    [10, NaN],
    [90, 80],
    [NaN, -90],
  ]);
  expect(scores.confusion[2]).toEqual([0, 1, 2, 0, 0, 1]);
  expect(scores).toMatchObject({
    estimated: [1, 1, 2, 0, 1, 1],
    success: [1, null, 0.5, null, null],
    meanSuccess: 0.75,
    accuracy: 0.6,
    angles: { yaw: { count: 4, error: 16 }, pitch: { count: 0, error: null } },
  });
});

test('errors go the short way round', () => {
  expect(scoresOf([[179, -179]]).angles.yaw.error).toBe(2);
});

test('only estimates that run against a truth that varies are called opposed', () => {
  const yaws = Array.from({ length: 13 }, (_, i) => 15 * i - 90);
  const opposed = (pair) => scoresOf(yaws.map(pair)).angles.yaw.opposed;
  expect(opposed((yaw) => [yaw, -yaw])).toBe(true);
  expect(opposed((yaw) => [yaw, yaw])).toBe(false);
  expect(opposed((yaw) => [0.1, -yaw])).toBe(false);
});

test('every frame is counted once, and mirroring the faces mirrors the table', async () => {
  const yaw = fc.integer({ min: -240, max: 240 }).map((halves) => halves / 2);
  const property = fc.property(fc.array(fc.tuple(yaw, yaw)), (pairs) => {
    const scores = scoresOf(pairs);
    const mirrored = scoresOf(pairs.map(([truth, estimate]) => [-truth, -estimate]));
    expect(sum(scores.confusion.flat())).toBe(pairs.length);
    expect(mirrored.success).toEqual(scores.success.toReversed());
    expect(mirrored.angles.yaw.error).toBe(scores.angles.yaw.error);
  });
  await fc.assert(property, { seed: 1 });
});
