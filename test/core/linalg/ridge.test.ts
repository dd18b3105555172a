import * as fc from 'fast-check';
import { Matrix, solve } from 'ml-matrix';
import { test } from 'vitest';
import { solveGeneralisedRidge } from '../../../src/core/linalg/ridge.ts';
import { expectNear, fromKernels, kernels, randomMatrix, toKernels } from '../../support/kernels.ts';

test('each row solves the ridge problem with its own penalties, even with nothing to explain', async () => {
  const agrees = (features, seed) => {
    const samples = randomMatrix(features, 2 * features, seed);
    const d = samples.mmul(samples.transpose());
    const c = randomMatrix(4, features, seed + 1).mulRow(3, 0);
    const penalties = randomMatrix(4, features, seed + 2)
      .mul(1.5)
      .exp()
      .mul(features / 4);
    const rows = c
      .to2DArray()
      .map((row, i) => solve(Matrix.diag(penalties.getRow(i)).add(d), Matrix.columnVector(row)).to1DArray());
    const solved = solveGeneralisedRidge(kernels, { c: toKernels(c), d: toKernels(d) }, toKernels(penalties));
    expectNear(fromKernels(solved), new Matrix(rows), 0.02);
  };
  await fc.assert(fc.property(fc.integer({ min: 1, max: 90 }), fc.nat(), agrees), { numRuns: 15 });
});
