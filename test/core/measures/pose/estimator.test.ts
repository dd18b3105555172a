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

test("in a photo a confident fit's head comes first and is refined, and a doubtful fit changes nothing", () => {
  const estimate = measurePose(
    {
      estimate: () => faceAt(0, 20),
      at: () => faceAt(50),
      refine: (_, face) => ({ ...face, pose: { ...face.pose, yaw: face.pose.yaw + 1 } }),
    },
    'largest',
  );
  const landmarks = { points: Float64Array.of(51, 1, 59, 9) };
  const yaws = (confidence: number) =>
    estimate(undefined as any, false, [{ landmarks, confidence }]).map(({ values }) => values.yaw);
  expect(yaws(0.9)).toEqual([51, 0]);
  expect(yaws(0.1)).toEqual([0]);
});
