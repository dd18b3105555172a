import { expect, test } from 'vitest';
import { dot } from '../../../src/core/linalg/dot.ts';
import { fitPca } from '../../../src/core/linalg/pca.ts';
import { fitTruncatedPca } from '../../../src/core/linalg/truncated-pca.ts';
import { Random } from '../../../src/core/random.ts';
import { kernels } from '../../support/kernels.ts';

test('finds the same leading modes as the exact solution', () => {
  const random = new Random(1);
  const samples = Array.from({ length: 60 }, () =>
    Float32Array.from({ length: 80 }, (_, i) => 5 + random.normal() / (1 + i)),
  );
  const { modes } = fitTruncatedPca(kernels, samples, 3);
  fitPca(samples, 3).modes.forEach((exact, k) => {
    expect(Math.abs(dot(exact, modes[k])) / dot(exact, exact)).toBeCloseTo(1, 2);
  });
});
