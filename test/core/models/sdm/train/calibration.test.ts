import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { confidenceOf, expectedError } from '../../../../../src/core/models/sdm/fit/confidence-estimator.ts';
import { calibrate, holdOut, UNCALIBRATED } from '../../../../../src/core/models/sdm/train/calibration.ts';
import { Random } from '../../../../../src/core/random.ts';

/** An estimator that is too optimistic: true errors are `factor` times what it says, give or take. */
function outcomes(factor: number, seed: number) {
  const random = new Random(seed);
  return Array.from({ length: 4000 }, () => {
    const score = random.within(1) - 0.7;
    return { score, error: 0.08 * factor * Math.exp(score + 0.3 * random.normal()), isFair: true };
  });
}

test('calibration makes chances and expected errors true on fresh outcomes', async () => {
  const holds = (factor, seed) => {
    const { odds, error } = calibrate(outcomes(factor, seed), 400);
    for (const group of Map.groupBy(outcomes(factor, seed + 1), ({ score }) => score > -0.5).values()) {
      const mean = (of) => group.reduce((sum, outcome) => sum + of(outcome), 0) / group.length;
      const gap = mean((one) => confidenceOf(odds, one.score) - (one.error <= 0.08));
      expect(Math.abs(gap)).toBeLessThan(0.04);
      expect(mean((one) => one.error / expectedError(error, one.score, 0.08))).toBeCloseTo(1, 1);
    }
  };
  await fc.assert(fc.property(fc.double({ min: 0.7, max: 2, noNaN: true }), fc.nat(), holds), { numRuns: 8 });
});

test('with no held-out face the scores stand, and one unlucky face does not condemn every fit', () => {
  expect(calibrate([], 0)).toEqual(UNCALIBRATED);
  expect(confidenceOf(calibrate(outcomes(100, 1), 1).odds, -1.2)).toBeGreaterThan(0.5);
});

test('held-out faces are whole subjects, and at most half of the faces', async () => {
  const subjects = fc.array(fc.option(fc.constantFrom('a', 'b', 'c', 'd'), { nil: undefined }), {
    maxLength: 60,
  });
  await fc.assert(
    fc.property(subjects, fc.nat(), (names, seed) => {
      const { order, heldOut } = holdOut(names, seed);
      expect(order.toSorted((a, b) => a - b)).toEqual([...names.keys()]);
      expect([heldOut > 0, 2 * heldOut <= names.length]).toEqual([names.length > 1, true]);
      const held = order.map((face) => names[face]);
      const trained = held.splice(0, names.length - heldOut);
      const shared = held.filter((name) => name && trained.includes(name));
      expect(shared.length === 0 || new Set(names).size === 1).toBe(true);
    }),
  );
});
