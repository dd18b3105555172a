import * as fc from 'fast-check';
import { EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { divideBySymmetric } from '../../../src/core/linalg/cholesky.ts';
import { product, transposed } from '../../../src/core/linalg/matrix.ts';
import * as normal from '../../../src/core/linalg/normal-equations.ts';
import { dequantise, quantise } from '../../../src/core/linalg/quantised.ts';
import { solveRidge, solveRidgeOnComponents } from '../../../src/core/linalg/ridge.ts';
import { lowRankOf, operatorOf } from '../../../src/core/linalg/subspace.ts';
import { compressRegressor, Regressor } from '../../../src/core/models/sdm/fit/regressor.ts';
import { expectNear, fromKernels, kernels, randomMatrix, toKernels } from '../../support/kernels.ts';

const size = (max: number) => fc.integer({ min: 1, max });
const features = (samples: number, length: number, seed: number) =>
  randomMatrix(samples, length, seed).abs().mul(127).round();

test('products of any size and orientation agree with ml-matrix', async () => {
  const agrees = (m, n, k, flipA, flipB, seed) => {
    const [a, b] = [randomMatrix(m, k, seed), randomMatrix(k, n, seed + 1)];
    const place = (matrix, flip) => (flip ? transposed(toKernels(matrix.transpose())) : toKernels(matrix));
    expectNear(fromKernels(product(kernels, place(a, flipA), place(b, flipB))), a.mmul(b));
  };
  await fc.assert(fc.property(size(20), size(20), size(20), fc.boolean(), fc.boolean(), fc.nat(), agrees));
  agrees(9, 531, 300, true, false, 1);
});

test('Cholesky solves systems on both sides of its block size', async () => {
  await fc.assert(
    fc.property(size(200), size(9), fc.nat(), (n, rows, seed) => {
      const root = randomMatrix(n, n, seed);
      const system = root.mmul(root.transpose()).add(Matrix.eye(n, n, n / 10));
      const x = randomMatrix(rows, n, seed + 1);
      expectNear(fromKernels(divideBySymmetric(kernels, toKernels(x.mmul(system)), toKernels(system))), x);
    }),
    {
      numRuns: 15,
      examples: [
        [64, 1, 0],
        [65, 1, 0],
        [600, 2, 0],
      ],
    },
  );
});

test('a matrix that is not positive definite is refused', () => {
  const solve = () =>
    divideBySymmetric(kernels, toKernels(Matrix.ones(1, 2)), toKernels(Matrix.diag([1, -1])));
  expect(solve).toThrow('no stable solution');
});

function momentsOf(a: Matrix, y: Matrix) {
  const equations = normal.createEquations(kernels, a.columns, y.columns);
  for (let first = 0; first < a.rows; first += normal.BATCH_SAMPLES) {
    const count = Math.min(normal.BATCH_SAMPLES, a.rows - first);
    for (let slot = 0; slot < count; slot += normal.SAMPLE_GROUP) {
      normal.fillGroup(kernels, equations, slot, (member, row) => {
        if (slot + member >= count) return undefined;
        row.set(a.getRow(first + slot + member));
        return y.getRow(first + slot + member);
      });
    }
    for (let strip = 0; strip < normal.stripCount(equations); strip++)
      normal.sumStrip(kernels, equations, count, strip);
  }
  return normal.finishEquations(kernels, equations);
}

test('batched C and D give the ridge solution', async () => {
  await fc.assert(
    fc.property(size(5000), size(6), size(12), fc.nat(), (samples, sixteens, outputs, seed) => {
      const bytes = features(samples, 16 * sixteens, seed);
      const [a, y] = [Matrix.div(bytes, 127), randomMatrix(samples, outputs, seed + 1)];
      const moments = momentsOf(bytes, y);
      const d = a.transpose().mmul(a);
      expectNear(fromKernels(moments.d), d, 1e-6);
      const ridge = y
        .transpose()
        .mmul(a)
        .mmul(inverse(d.add(Matrix.eye(a.columns, a.columns, 0.1 * samples))));
      expectNear(fromKernels(solveRidge(kernels, moments, 0.1 * samples)), ridge, 2e-3);
    }),
    { numRuns: 8, examples: [[4099, 3, 5, 0]] },
  );
});

/** Six strong directions above a floor of noise. */
function spiked() {
  const a = randomMatrix(400, 6, 1)
    .mmul(randomMatrix(6, 48, 2))
    .add(randomMatrix(400, 48, 3).mul(0.1));
  return { a, d: a.transpose().mmul(a) };
}

test('regression on principal components equals ridge in the leading eigenvectors', () => {
  const { a, d } = spiked();
  const c = randomMatrix(3, 400, 4).mmul(a);
  const basis = new EigenvalueDecomposition(d, { assumeSymmetric: true }).eigenvectorMatrix.subMatrix(
    0,
    47,
    42,
    47,
  );
  const reduced = basis
    .transpose()
    .mmul(d)
    .mmul(basis)
    .add(Matrix.eye(6, 6, 5));
  const expected = c.mmul(basis).mmul(inverse(reduced)).mmul(basis.transpose());
  expectNear(
    fromKernels(solveRidgeOnComponents(kernels, { c: toKernels(c), d: toKernels(d) }, 5, 5)),
    expected,
    2e-3,
  );
});

test('a low-rank factor and its floor stand for the whole matrix, even one of lower rank still', () => {
  const thin = features(5, 48, 7);
  for (const d of [spiked().d, thin.transpose().mmul(thin)]) {
    const { factor, rest } = lowRankOf(kernels, operatorOf(kernels, toKernels(d)), 20);
    const f = fromKernels(factor);
    expectNear(
      f
        .transpose()
        .mmul(f)
        .add(Matrix.eye(48, 48, rest)),
      d,
      0.01,
    );
  }
});

test('an 8-bit regressor is close everywhere, exact at the mean, and adds its personal part', () => {
  const exact = randomMatrix(7, 64, 1);
  const bytes = features(1, 64, 2);
  const x = Matrix.div(bytes, 127);
  const data = compressRegressor(kernels, toKernels(exact), Float32Array.from(x.to1DArray()));
  expectNear(fromKernels(dequantise(kernels, data.weights)), exact, 0.01);
  const regressor = new Regressor(kernels, data);
  const apply = () => Matrix.rowVector([...regressor.apply(kernels.heap.copy(Int8Array, bytes.to1DArray()))]);
  expectNear(apply(), x.mmul(exact.transpose()));
  const tiny = randomMatrix(7, 64, 3).mul(1e-3);
  regressor.personalise(quantise(kernels, toKernels(tiny)));
  expectNear(apply().sub(x.mmul(exact.transpose())), x.mmul(tiny.transpose()), 0.02);
});
