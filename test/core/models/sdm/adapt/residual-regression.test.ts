import * as fc from 'fast-check';
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { regressResiduals } from '../../../../../src/core/models/sdm/adapt/residual-regression.ts';
import {
  covarianceOf,
  regionsOf,
  ResidualKernel,
} from '../../../../../src/core/models/sdm/fit/residual-kernel.ts';
import { COMPONENT_COUNT } from '../../../../../src/core/models/sdm/fit/settings.ts';
import { SubjectShapePrior } from '../../../../../src/core/models/sdm/fit/subject-shape-prior.ts';
import { Random } from '../../../../../src/core/random.ts';
import { span } from '../../../../../src/core/shapes/scheme.ts';
import { openModel } from '../../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../../support/kernels.ts';

const regions = [
  { coordinates: [0, 1], features: span(0, 19) },
  { coordinates: [2, 3], features: span(20, 39) },
];
const { settings } = openModel('eyes14');
const kernel = new ResidualKernel(kernels, settings.residuals, regions, [1, 0]);
const seeds = [fc.nat(1e6), fc.integer({ min: 2, max: 12 })] as const;

function residuals(seed: number, count: number, step: (face: number, random: Random) => number) {
  const random = new Random(seed);
  return Array.from({ length: count }, (_, face) => ({
    shape: Float32Array.from({ length: 4 }, () => 0.01 * random.normal()),
    features: Int8Array.from({ length: 40 }, () => random.below(100)),
    step: Float64Array.from({ length: 4 }, () => step(face, random)),
  }));
}

/** How far a face is moved, in one coordinate. */
function predicted(faces, face, coordinate: number) {
  const values = kernel.evaluate(face)[coordinate >> 1];
  return values.reduce(
    (sum, component, at) =>
      sum + component * faces[Math.floor(at / COMPONENT_COUNT)].gain[(at % COMPONENT_COUNT) * 4 + coordinate],
    0,
  );
}

test('every component is a covariance', async () => {
  await fc.assert(
    fc.property(...seeds, fc.nat(COMPONENT_COUNT - 1), (seed, count, component) => {
      const faces = residuals(seed, count, () => 0);
      const variances = span(0, COMPONENT_COUNT - 1).map((other) => +(other === component));
      kernel.setExemplars(faces);
      const shared = faces.map((face) =>
        faces.map((_, other) => covarianceOf(kernel.evaluate(face)[0], other, variances)),
      );
      expect(shared[0][0]).toBeCloseTo(1, 3);
      expect(Math.min(...new EigenvalueDecomposition(new Matrix(shared)).realEigenvalues)).toBeGreaterThan(
        -1e-3,
      );
    }),
    { numRuns: 25 },
  );
});

test('each face gets most of its own correction back, and a missing point teaches nothing', async () => {
  await fc.assert(
    fc.property(...seeds, fc.constantFrom(0.005, 0.02, 0.2), (seed, count, size) => {
      const all = residuals(seed, count, (_, random) => size * random.normal());
      all[0].step.fill(NaN, 2);
      const faces = regressResiduals(kernel, all);
      const left = Math.hypot(...all.map((residual) => predicted(faces, residual, 0) - residual.step[0]));
      expect(left).toBeLessThan(0.5 * Math.hypot(...all.map(({ step }) => step[0])));
      const withoutFirst = regressResiduals(kernel, all.slice(1));
      faces.slice(1).forEach(({ gain }, i) => expect(gain[2]).toBeCloseTo(withoutFirst[i].gain[2], 6));
      expect(faces[0].gain[2]).toBe(0);
    }),
    { numRuns: 25 },
  );
});

test('a residual that every face shares is mostly passed on, and one face’s failure is not', () => {
  const [stranger] = residuals(99, 1, () => 0);
  const passedOn = (step) => predicted(regressResiduals(kernel, residuals(1, 4, step)), stranger, 0) / 0.05;
  expect(passedOn(() => 0.05)).toBeGreaterThan(0.75);
  expect(passedOn((face) => (face === 0 ? 0.05 : 0))).toBeLessThan(0.25);
});

test('many copies of one picture, and a flat one, are learnt', () => {
  const [residual] = residuals(1, 1, () => 0.02);
  const flat = { ...residual, features: new Int8Array(40) };
  expect(predicted(regressResiduals(kernel, [flat, ...Array(256).fill(residual)]), residual, 0)).toBeCloseTo(
    0.02,
    3,
  );
});

test.each(['eyes14', 'face68'])('the regions of %s share out every point, and no feature twice', (name) => {
  const { meanShape, stages } = openModel(name);
  const own = regionsOf(meanShape, stages.at(-1).plan, 12);
  expect(own.flatMap(({ coordinates }) => coordinates).sort((a, b) => a - b)).toEqual([...meanShape.keys()]);
  const features = own.flatMap((region) => region.features);
  expect(features.toSorted((a, b) => a - b)).toEqual([...features.keys()]);
});

test('a slight oddity of one point is drawn to the known shape, and a blink or a shift is not', () => {
  const mean = Float64Array.of(0, 0, 0.05, 0);
  const known = { shape: Float32Array.from(mean), features: new Int8Array(40).fill(50) };
  const pull = (first: number, second: number) => {
    const face = { ...known, shape: Float32Array.of(0, first, 0.05, second) };
    return (
      -new SubjectShapePrior(mean, regions, settings.shapePrior).stepFor(
        face,
        [known],
        kernel.setExemplars([known]).evaluate(face),
      )[1] / first
    );
  };
  expect(pull(0.005, 0)).toBeGreaterThan(0.08);
  expect(pull(0.1, 0)).toBeLessThan(0.01);
  expect(pull(0.005, 0.005)).toBeCloseTo(0, 5);
});
