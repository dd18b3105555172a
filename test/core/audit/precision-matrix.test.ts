import * as fc from 'fast-check';
import { inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { PrecisionMatrix } from '../../../src/core/audit/precision-matrix.ts';
import { Random } from '../../../src/core/random.ts';
import { span } from '../../../src/core/shapes/scheme.ts';

const POINTS = 6;
const coordinates = (points: number[]) => points.flatMap((point) => [2 * point, 2 * point + 1]);

test('with points missing, it answers as the covariance of the others would', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.subarray(span(0, POINTS - 1), { minLength: 2 }), (seed, present) => {
      const random = new Random(seed);
      const roots = Matrix.random(2 * POINTS, 3 * POINTS, { random: () => random.normal() });
      const covariance = roots.mmul(roots.transpose());
      const precision = new PrecisionMatrix(Float64Array.from(inverse(covariance).to1DArray()));
      const known = coordinates(present);
      const gaps = Float64Array.from({ length: 2 * POINTS }, (_, i) =>
        known.includes(i) ? random.normal() : NaN,
      );
      const marginal = inverse(covariance.selection(known, known));
      const pull = marginal.mmul(Matrix.columnVector(known.map((i) => gaps[i])));
      const near = (values: number[]) => values.map((value) => expect.closeTo(value, 6));

      expect(known.map((i) => precision.times(gaps)[i])).toEqual(near(pull.to1DArray()));
      expect([...precision.imputed(gaps)]).toEqual(
        near(covariance.subMatrixColumn(known).mmul(pull).to1DArray()),
      );

      const moving = coordinates(present.slice(1));
      const design = new Matrix(
        known.map((i) => [0, 1].map((axis) => Number(moving.includes(i) && i % 2 === axis))),
      );
      const by = inverse(design.transpose().mmul(marginal).mmul(design)).mmul(design.transpose()).mmul(pull);
      const [shift] = precision.shifts(gaps, [present.slice(1)]);
      expect([shift.by.x, shift.by.y]).toEqual(near(by.to1DArray()));
    }),
    { numRuns: 40 },
  );
});
