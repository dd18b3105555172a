import { expect, test } from 'vitest';
import { measurePose } from '../../../../src/core/measures/pose/estimator.ts';

const faceAt = (x: number, size = 10) => ({
  box: { x, y: 0, width: size, height: size },
  pose: { yaw: x, pitch: 0, roll: 0 },
  poseClass: 'frontal' as const,
});

test('in a video the other faces are followed, newcomers are found, and no face is listed twice', () => {
  let present = [faceAt(0), faceAt(50)];
  const estimate = measurePose(
    {
      estimate: () => present[0],
      detectAll: () => present,
      follow: (_, { box }) => present.find((face) => face.box.x === box.x),
    },
    'all',
  );
  const next = (follows = true) => estimate(undefined as any, follows).map(({ values }) => values.yaw);
  expect(next(false)).toEqual([0, 50]);
  present = [...present, faceAt(100, 20)];
  // Detection runs on every fifth frame, and the main face stays first although the newcomer is larger.
  expect([next(), next(), next(), next(), next()].slice(-2)).toEqual([
    [0, 50],
    [0, 100, 50],
  ]);
  present = [present[0], faceAt(200)];
  expect(next()).toEqual([0, 200]);
});
