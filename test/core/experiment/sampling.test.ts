import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { GridScores } from '../../../src/core/experiment/grid-scores.ts';
import { allowedImageCounts, SubjectSample } from '../../../src/core/experiment/sampling.ts';
import { eyes14 } from '../../../src/core/shapes/face-schemes.ts';
import { span } from '../../../src/core/shapes/scheme.ts';

function draw(items: number[], seed: number, size: number, sequenceOf = (item: number) => `s${item % 3}`) {
  const sample = new SubjectSample<number>(size, seed);
  for (const item of items) sample.offer(item, sequenceOf(item), `frame ${item}`);
  return sample.drawn();
}

test.each([
  [[256, 256], 64, 64],
  [[256, 256], 20, 16],
  [[32], 64, 16],
  [[33], 64, 32],
  [[96, 96, 3], 64, 64],
  [[96, 3, 3], 64, 2],
  [[6, 1, 1, 0], 64, 4],
  [[1, 1], 64, 0],
])('subjects of %j frames, asked for %i, allow τ = %i', (sizes, most, largest) => {
  expect(allowedImageCounts(sizes, most).at(-1)).toBe(largest);
});

test('a sample takes its share of each sequence, whatever the order of the input', async () => {
  await fc.assert(
    fc.property(
      fc.uniqueArray(fc.nat(999), { size: 'medium' }),
      fc.nat(),
      fc.integer({ min: 1, max: 9 }),
      (items, seed, size) => {
        const drawn = draw(items, seed, size);
        expect(draw(items.toReversed(), seed, size)).toEqual(drawn);
        for (const sequence of [0, 1, 2]) {
          const count = (among: number[]) => among.filter((item) => item % 3 === sequence).length;
          expect(count(drawn)).toBe(Math.min(size, count(items)));
        }
      },
    ),
  );
});

test('a short sequence is adapted on as often as a long one', () => {
  const firsts = span(1, 200).map((seed) => draw(span(0, 199), seed, 4, (item) => String(item < 4))[0]);
  expect(Math.abs(firsts.filter((item) => item < 4).length - 100)).toBeLessThan(25);
});

test('a lost fit stays in the mean, and a face not found only in the curve', () => {
  const label = new Float64Array(28).fill(NaN);
  label.set([0, 0], 0);
  label.set([40, 0], 18);
  const shifted = (by: number) => label.map((value, i) => (value || 0) + (i % 2 ? by : 0));
  const scores = new GridScores(eyes14, 1);
  scores.add(scores.errorsOf(label, [1, 100, 1e200, NaN].map(shifted)));
  scores.add(scores.errorsOf(label, undefined));
  const [all, ...others] = scores.results();
  expect(all).toMatchObject({ points: 2, rmse: [[2, 200, 800, 800]] });
  expect(scores.lostFits).toBe(2);
  expect(all.curves[0].shares.at(-1)).toBe(0.5);
  expect(others.map(({ group }) => group)).toEqual(['eyeCorners']);
});
