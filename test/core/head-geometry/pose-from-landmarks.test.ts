import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  meanHead,
  poseOfShape,
  rotationBetweenShapes,
  rotationBetweenPoses,
} from '../../../src/core/head-geometry/pose-from-landmarks.ts';
import { project } from '../../../src/core/head-geometry/rigid-fit.ts';
import { Random } from '../../../src/core/random.ts';
import { face21, face68, imm58 } from '../../../src/core/shapes/face-schemes.ts';
import { schemeById } from '../../../src/core/shapes/schemes.ts';

const within = (reach) => fc.integer({ min: -reach, max: reach });
const poses = (yaw) => fc.record({ yaw: within(yaw), pitch: within(30), roll: within(30) });
const seen = (head, pose) => project(head, { pose, scale: 70, x: 200, y: 120 });
const gap = (a, b) => Math.max(...['yaw', 'pitch', 'roll'].map((angle) => Math.abs(a[angle] - b[angle])));

test('recovers the angles of the mean head in any scheme that maps to the 68 points', async () => {
  await fc.assert(
    fc.property(poses(65), fc.constantFrom(face68, face21, imm58), (pose, scheme) => {
      expect(gap(poseOfShape(seen(meanHead(scheme), pose), scheme), pose)).toBeLessThan(2);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a nose that points to the left and up has positive yaw and pitch', () => {
  const shape = seen(meanHead(face68), { yaw: 0, pitch: 0, roll: 0 });
  for (const point of [28, 29, 30, 33])
    shape.set([shape[2 * point] - 8, shape[2 * point + 1] - 8], 2 * point);
  const { yaw, pitch } = poseOfShape(shape, face68);
  expect(Math.min(yaw, pitch)).toBeGreaterThan(3);
});

test('reports a nod in full profile as pitch', () => {
  const pose = { yaw: -90, pitch: 20, roll: 0 };
  expect(gap(poseOfShape(seen(meanHead(face21), pose), face21), pose)).toBeLessThan(4);
});

test('finds the turn between two frames of a face that is unlike the mean', async () => {
  const random = new Random(3);
  const head = meanHead(face21).map((value) => value + random.within(0.02));
  await fc.assert(
    fc.property(poses(45), within(15), within(15), (from, yaw, pitch) => {
      const to = { yaw: from.yaw + yaw, pitch: from.pitch + pitch, roll: from.roll };
      expect(
        gap(rotationBetweenShapes(seen(head, from), seen(head, to), face21), rotationBetweenPoses(from, to)),
      ).toBeLessThan(1.5);
    }),
    { seed: 1, numRuns: 40 },
  );
  expect(
    rotationBetweenPoses({ yaw: 10, pitch: 0, roll: 0 }, { yaw: 35, pitch: 0, roll: 0 }).yaw,
  ).toBeCloseTo(25);
});

test('gives no angles for unknown points, or for points in one place', () => {
  expect(poseOfShape(Float64Array.of(0, 0, 1, 0, 1, 1, 0, 1, 2, 2), schemeById('points5'))).toBeUndefined();
  expect(poseOfShape(new Float64Array(42), face21)).toBeUndefined();
});
