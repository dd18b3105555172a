import { join } from 'node:path';
import { expect, test } from 'vitest';
import { unwarped } from '../../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../../src/core/image/pyramid.ts';
import { SdmPredictor } from '../../../../../src/core/models/sdm/fit/predictor.ts';
import { compose, similarity, transformShape } from '../../../../../src/core/shapes/affine.ts';
import { fitSimilarity } from '../../../../../src/core/shapes/procrustes.ts';
import { boundingBox } from '../../../../../src/core/shapes/shape.ts';
import { openModel } from '../../../../../src/worker/models/model-store.ts';
import { drawnFaces } from '../../../../support/drawn-faces.ts';
import { kernels } from '../../../../support/kernels.ts';
import { cli } from '../../../../support/lab.ts';
import { labelledStills } from '../../../../support/labelled-stills.ts';
import { scratch } from '../../../../support/scratch.ts';

const [{ image, label }] = await labelledStills();
const predictor = new SdmPredictor(kernels, openModel('face68'));
const pose = fitSimilarity(predictor.model.meanShape, label);
const pyramid = new Pyramid(kernels);
const imageOf = (pixels = image.pixels) => unwarped(pyramid.load({ ...image, pixels }));
const beside = (x: number) => compose(pose, similarity(1, 0, { x, y: 0 }));

test('the confidence estimator trusts a good fit, and neither a shifted one nor an empty picture', () => {
  const good = predictor.assess(imageOf(), label);
  expect(good.confidence).toBeGreaterThan(0.95);
  expect(good.error).toBeLessThan(0.05);
  const shifted = transformShape(similarity(1, 0, { x: 0.2 * pose.xx, y: 0 }), label);
  expect(predictor.assess(imageOf(), shifted).confidence).toBeLessThan(0.5);
  expect(predictor.fit(imageOf(image.pixels.map(() => 128)), pose, 1).confidence).toBeLessThan(0.2);
});

test('covering the mouth costs its points more confidence than it costs the eyes', () => {
  const { x, y, width, height } = boundingBox(label.subarray(2 * 48));
  const pixels = image.pixels.slice();
  for (let row = Math.round(y - height); row < y + 2 * height; row++)
    pixels.fill(90, row * image.width + x - 10, row * image.width + x + width + 10);
  const [open, covered] = [image.pixels, pixels].map((own) => predictor.fit(imageOf(own), pose, 1));
  const loss = (point: number) => open.pointConfidence[point] - covered.pointConfidence[point];
  expect(loss(57)).toBeGreaterThan(loss(39) + 0.1);
});

test('a refit leaves a confident fit alone, and corrects one that started too far off', () => {
  const warped = imageOf();
  const sure = predictor.fit(warped, pose, 1);
  expect(predictor.refitIfUnsure(warped, sure, 1)).toBe(sure);
  const fits = [0.3, 0.35, 0.4, 0.45, 0.5].map((x) => predictor.fit(warped, beside(x), 1));
  const unsure = fits.find(({ confidence }) => confidence < 0.9);
  const errorOf = ({ shape }) => Math.hypot(...shape.map((value, i) => value - label[i]));
  expect(errorOf(predictor.refitIfUnsure(warped, unsure, 1))).toBeLessThan(errorOf(unsure) / 2);
});

test('a model with a hidden layer trains, and every method adapts it', async () => {
  const [data, subject] = [scratch(await drawnFaces(20, 1)), scratch(await drawnFaces(3, 2))];
  const [base, personal] = ['base', 'personal'].map((name) => join(scratch(), name));
  const run = async (command: string, folder: string, ...flags: string[]) =>
    expect((await cli(command, folder, '--boxes', join(folder, 'boxes.csv'), ...flags)).code).toBe(0);
  await run('train', data, '--preset', 'fast', '--elm', '50', '--out', base);
  for (const method of ['auto', 'opium-light', 'opium', 'opium-dynamic']) {
    await run('adapt', subject, '--model', base, '--method', method, '--out', personal, '--overwrite');
    const { values } = openModel(personal).stages[1].personal;
    // The first output's weights on 7 patches of 54 values and 14 coordinates come before the hidden units'.
    expect(values.subarray(392, 442).some((weight) => weight !== 0)).toBe(true);
  }
});
