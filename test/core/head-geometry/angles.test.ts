import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { anglesOf, poseClass, rotate, rotationOf } from '../../../src/core/head-geometry/angles.ts';

const turned = (pose, ...point: [number, number, number]) =>
  rotate(rotationOf({ yaw: 0, pitch: 0, roll: 0, ...pose }), ...point);

test('yaw turns the nose left, pitch lifts it, and roll tips the crown to the right', () => {
  expect(turned({ yaw: 30 }, 0, 0, -1)[0]).toBeCloseTo(-0.5);
  expect(turned({ pitch: 30 }, 0, 0, -1)[1]).toBeCloseTo(-0.5);
  expect(turned({ roll: 30 }, 0, -1, 0)[0]).toBeCloseTo(0.5);
});

test('angles come back from their rotation, past the profile too', async () => {
  const within = (limit: number) => fc.integer({ min: -limit, max: limit });
  const yaw = within(170).filter((angle) => Math.abs(angle) !== 90);
  await fc.assert(
    fc.property(fc.record({ yaw, pitch: within(85), roll: within(170) }), (pose) => {
      const back = anglesOf(rotationOf(pose));
      for (const key of ['yaw', 'pitch', 'roll'] as const) expect(back[key]).toBeCloseTo(pose[key]);
    }),
    { seed: 1 },
  );
});

test.each([90, -90])('at a yaw of %d a nod is reported as pitch', (yaw) => {
  const back = anglesOf(rotationOf({ yaw, pitch: 20, roll: 0 }));
  expect([back.yaw, back.pitch, back.roll].map(Math.round)).toEqual([yaw, 20, 0]);
});

test('classes run from the left of the image to its right', () => {
  expect([53, 52.5, 23, 22.5, -22.5, -23, -53].map(poseClass).join(' ')).toBe(
    'left middle-left middle-left frontal frontal middle-right right',
  );
});
