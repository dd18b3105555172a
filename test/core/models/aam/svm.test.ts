import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { classify, trainSvms } from '../../../../src/core/models/aam/svm.ts';
import { Random } from '../../../../src/core/random.ts';

test('two points get the weights of the closed form', () => {
  const { gamma, machines } = trainSvms([Float32Array.of(0), Float32Array.of(2)], [0, 1], {
    cost: 100,
    relativeGamma: 1,
  });
  // Both lie on the margin: α (1 - k) = 1.
  const alpha = 1 / (1 - Math.exp(-4 * gamma));
  expect([...machines[0].weights]).toEqual([expect.closeTo(alpha, 1), expect.closeTo(-alpha, 1)]);
});

test('tells apart rings, which no line can, however unequal their counts', async () => {
  await fc.assert(
    fc.property(fc.nat(1000), (seed) => {
      const random = new Random(seed);
      const onRing = (ring) => {
        const [angle, radius] = [random.within(Math.PI), ring + random.within(0.15)];
        return Float32Array.of(radius * Math.cos(angle), radius * Math.sin(angle));
      };
      const labels = [10, 30, 120].flatMap((count, ring) => Array.from({ length: count }, () => ring));
      const svms = trainSvms(labels.map(onRing), labels, { cost: 10, relativeGamma: 3 });
      const fresh = Array.from({ length: 60 }, (_, i) => i % 3);
      expect(fresh.filter((ring) => classify(svms, onRing(ring)) === ring).length).toBeGreaterThan(56);
      expect(svms.vectors.length).toBeLessThan(labels.length);
    }),
    { seed: 1, numRuns: 5 },
  );
});

test('one class, of samples all alike, is always the answer', () => {
  const svms = trainSvms([Float32Array.of(1), Float32Array.of(1)], [2, 2], { cost: 1, relativeGamma: 1 });
  expect(classify(svms, Float32Array.of(9))).toBe(2);
});
