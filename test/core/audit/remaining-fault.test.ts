import { expect, test } from 'vitest';
import { faceWithFault } from '../../../src/core/audit/remaining-fault.ts';

/** Three points, 100 across, of which the last may stray to the right. */
const face = (x: number, stray = 0) => ({
  landmarks: { scheme: 'points3', points: Float64Array.of(x, 0, x + 100, 100, x + 50 + stray, 50) },
});
const finding = { score: 9, reason: '', fault: 'stray' as const, points: [2] };

test('a fault is followed to its face when others are added or deleted', () => {
  const examined = [face(0), face(300, 20)];
  const among = (...faces) => faceWithFault({ ...finding, target: [350, 50] }, 1, examined, faces);
  expect(among(face(300, 19))).toBe(0);
  expect(among(face(0), face(-300), face(300, 20))).toBe(2);
  expect(among(face(0))).toBeUndefined();
  expect(among(face(0), face(300, 5))).toBeUndefined();
});

test('with no target, the points at fault must have moved clearly', () => {
  const after = (stray: number) => faceWithFault(finding, 0, [face(0, 20)], [face(0, stray)]);
  expect([after(19), after(0)]).toEqual([0, undefined]);
});
