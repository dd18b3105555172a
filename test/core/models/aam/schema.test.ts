import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeModel, encodeModel } from '../../../../src/formats/model/model-file.ts';
import { resourcePath } from '../../../../src/worker/resources.ts';

const bytes = readFileSync(resourcePath('models', 'aam.model'));

test('an appearance model that is written back reads as the same model', () => {
  const written = encodeModel(decodeModel(bytes));
  expect(encodeModel(decodeModel(written)).equals(written)).toBe(true);
});

test.each([
  ['a larger patch', (model) => (model.views.left.levels[0].plan.size += 8)],
  ['a mode too few', (model) => model.views.frontal.levels[1].shape.modes.pop()],
  ['a corner that is no point', (model) => (model.views.frontal.triangles[0][0] = 99)],
  ['a support vector too few', (model) => model.classifier.vectors.pop()],
])('%s is refused', (_, spoil) => {
  const model = decodeModel(bytes);
  spoil(model);
  expect(() => decodeModel(encodeModel(model))).toThrow('do not fit together');
});
