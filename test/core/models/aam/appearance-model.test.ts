import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { trainAppearanceModel } from '../../../../scripts/portraits/train-appearance.ts';
import { dot } from '../../../../src/core/linalg/dot.ts';
import { coefficientsOf, instanceOf, fitPca } from '../../../../src/core/linalg/pca.ts';
import { appearanceOf } from '../../../../src/core/models/aam/appearance-model.ts';
import { Random } from '../../../../src/core/random.ts';

const sampleSets = fc.tuple(fc.nat(), fc.integer({ min: 2, max: 9 })).map(([seed, count]) => {
  const random = new Random(seed);
  return Array.from({ length: count }, () => new Float32Array(20).map(() => random.normal()));
});

test('with every mode, a model gives its samples back', async () => {
  await fc.assert(
    fc.property(sampleSets, (samples) => {
      const model = fitPca(samples, Infinity);
      expect(model.modes).toHaveLength(samples.length - 1);
      for (const sample of samples) {
        const errors = instanceOf(model, coefficientsOf(model, sample)).map((value, i) => value - sample[i]!);
        expect(Math.hypot(...errors)).toBeLessThan(1e-4);
      }
    }),
  );
});

test('modes come strongest first, and their coefficients are uncorrelated with unit variance', async () => {
  await fc.assert(
    fc.property(sampleSets, (samples) => {
      const model = fitPca(samples, 3);
      const strengths = model.modes.map((mode) => dot(mode, mode));
      expect(strengths).toEqual(strengths.toSorted((a, b) => b - a));
      const columns = model.modes.map((_, k) => samples.map((sample) => coefficientsOf(model, sample)[k]!));
      for (const a of columns)
        for (const b of columns) expect(dot(a, b) / samples.length).toBeCloseTo(Number(a === b), 3);
    }),
  );
});

test('the combined model keeps shape and texture in step', () => {
  const faces = [1, 2, 4, 7].map((t) => ({
    shape: Float64Array.of(t, 0),
    texture: Float32Array.of(5, -3 * t),
  }));
  const model = trainAppearanceModel(faces, { shape: 5, texture: 5, combined: 5 });
  expect(model.combined.modes).toHaveLength(1);
  const { shape, texture } = appearanceOf(model, [2]);
  expect(Math.abs(shape[0]! - 3.5)).toBeCloseTo(2 * Math.sqrt(5.25), 4);
  expect(texture[1]).toBeCloseTo(-3 * shape[0]!, 4);
});
