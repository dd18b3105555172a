import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeModel, encodeModel } from '../../../src/formats/model/model-file.ts';
import { resourcePath } from '../../../src/worker/resources.ts';

const bytes = readFileSync(resourcePath('models', 'eyes14.model'));

test('a model in format 1 is written back in format 2 with its kind, and reads as the same model', () => {
  const written = encodeModel(decodeModel(bytes));
  expect([written[12], decodeModel(written).card.kind]).toEqual([2, 'sdm']);
  expect(encodeModel(decodeModel(written)).equals(written)).toBe(true);
});

test('any changed or missing byte is refused', async () => {
  await fc.assert(
    fc.property(fc.oneof(fc.nat(60), fc.nat(bytes.length - 1)), fc.nat(7), (at, bit) => {
      const changed = Buffer.from(bytes);
      changed[at] ^= 1 << bit;
      expect(() => decodeModel(changed)).toThrow('damaged');
      expect(() => decodeModel(bytes.subarray(0, at))).toThrow('damaged');
    }),
    { numRuns: 40 },
  );
});

test('a newer format, and sizes that disagree under a right checksum, are refused', () => {
  expect(() => decodeModel(Buffer.from(bytes).fill(3, 12, 13))).toThrow('newer Lineament');
  const model = decodeModel(bytes);
  model.stages[0].plan.points.splice(0, 2);
  expect(() => decodeModel(encodeModel(model))).toThrow('do not fit together');
});

test.each([
  ['a patch too few', (member) => member.patches.pop()],
  ['a point that the scheme lacks', (member) => (member.patches[0].moved[0] = 28)],
  ['weights for other features', (member) => member.plan.descriptor.grids.pop()],
  ['an output too few', (member) => member.patches[0].moved.pop()],
])('a refiner with %s is refused', (_, damage) => {
  const model = decodeModel(bytes);
  damage(model.refiner[0]);
  expect(() => decodeModel(encodeModel(model))).toThrow('do not fit together');
});
