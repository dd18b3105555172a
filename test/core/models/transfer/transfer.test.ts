import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trainOptions } from '../../../../src/contracts/models.ts';
import { unwarped } from '../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../src/core/image/pyramid.ts';
import { pointErrors } from '../../../../src/core/metrics/face-error.ts';
import { capability, createViewFitter, refined } from '../../../../src/core/models/registry.ts';
import type { SdmModel } from '../../../../src/core/models/sdm/fit/model.ts';
import type { TransferModel } from '../../../../src/core/models/transfer/model.ts';
import { TransferPredictor } from '../../../../src/core/models/transfer/predictor.ts';
import { seenData } from '../../../../src/core/seen/seen-data.ts';
import { learnPointRegression } from '../../../../src/core/shapes/point-regression.ts';
import { span } from '../../../../src/core/shapes/scheme.ts';
import { distance, pointAt, selectPoints, type Shape } from '../../../../src/core/shapes/shape.ts';
import { formatPts } from '../../../../src/formats/labels/pts.ts';
import { decodeModel, encodeModel } from '../../../../src/formats/model/model-file.ts';
import { runJob } from '../../../../src/main/jobs/worker-process.ts';
import { loadDetector } from '../../../../src/worker/models/detector.ts';
import { openModel } from '../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../support/kernels.ts';
import { labelledStills } from '../../../support/labelled-stills.ts';
import { turnedFace, turnedFiles } from '../../../support/turned-faces.ts';

/** A lab's own points, each halfway between two of the 68: the left eye's lids, the cheeks, the brow and the chin. */
const PAIRS = [
  [37, 38],
  [40, 41],
  [2, 31],
  [14, 35],
  [21, 22],
  [8, 57],
  [42, 45],
];
const ALL = span(0, PAIRS.length - 1);

function ownPoints(shape: Shape): Shape {
  const [first, second] = [0, 1].map((end) =>
    selectPoints(
      shape,
      PAIRS.map((pair) => pair[end]),
    ),
  );
  return first.map((value, i) => (value + second[i]) / 2);
}

async function trained(files, base?: string) {
  using folder = mkdtempDisposableSync(join(tmpdir(), 'lineament-test-'));
  for (const [name, content] of Object.entries<string | Uint8Array>(files))
    writeFileSync(join(folder.path, name), content);
  const out = join(folder.path, 'own.model');
  await runJob('train', {
    source: { kind: 'paths', paths: [folder.path] },
    options: trainOptions.parse({ base }),
    out,
  });
  return openModel(out) as TransferModel;
}

const yaws = span(0, 11).map((i) => 3 * i - 16);
const pictures = Object.entries(await turnedFiles(yaws, 1)).filter(([name]) => name.endsWith('.png'));
const labels = yaws.map((yaw, i) => [`${i}.pts`, formatPts(ownPoints(turnedFace(yaw, 1 + i).points))]);
const model = await trained(Object.fromEntries([...pictures, ...labels]), 'face68');
const detector = loadDetector(kernels);
const fitter = createViewFitter(kernels, detector, model);
const baseFitter = createViewFitter(kernels, detector, refined(openModel('face68')));
const pyramid = new Pyramid(kernels);
const stills = await labelledStills();

function newFace(yaw: number) {
  const { image, points } = turnedFace(yaw, 99);
  return {
    view: unwarped(pyramid.load(image)),
    truth: ownPoints(points),
    unit: distance(pointAt(points, 36), pointAt(points, 45)),
  };
}

test('one label teaches points that the base lacks', async () => {
  const [first, ...others] = stills;
  const one = await trained({ 'a.jpg': first.bytes, 'a.pts': formatPts(ownPoints(first.label)) });
  const own = createViewFitter(kernels, detector, one);
  for (const { image, label } of others) {
    const [{ shape }] = own.find(unwarped(pyramid.load(image)), 'largest');
    expect(pointErrors(ownPoints(label), shape, ALL).mean).toBeLessThan(
      0.04 * distance(pointAt(label, 36), pointAt(label, 45)),
    );
  }
});

test('it finds and follows a new face with the confidence of its base, and its stages beat the regression alone', () => {
  const plain = createViewFitter(kernels, detector, { ...model, stages: [] } as TransferModel);
  let gain = 0;
  for (const yaw of [-12, 0, 9]) {
    const { view, truth, unit } = newFace(yaw);
    const errorOf = ({ shape }) => pointErrors(truth, shape, ALL).mean / unit;
    const [face] = fitter.find(view, 'largest');
    expect(Math.max(errorOf(face), errorOf(fitter.follow(view, face)))).toBeLessThan(0.03);
    expect(face.confidence).toBe(baseFitter.find(view, 'largest')[0].confidence);
    expect(face.pointConfidence).toHaveLength(PAIRS.length);
    gain += errorOf(plain.find(view, 'largest')[0]) - errorOf(face);
  }
  expect(gain).toBeGreaterThan(0);
});

test("its lids close with the base's, although it was shown no blink", () => {
  const { view } = newFace(0);
  const [{ shape: open }] = baseFitter.find(view, 'largest');
  const closed = selectPoints(open, span(0, 67).with(37, 41).with(38, 40));
  const predictor = new TransferPredictor(kernels, model);
  const gap = (base: Shape) => {
    const { shape } = predictor.predict(view, base);
    return distance(pointAt(shape, 0), pointAt(shape, 1));
  };
  expect(gap(closed)).toBeLessThan(0.35 * gap(open));
});

test('a partner draws each fit toward its own by its share', () => {
  const { view } = newFace(0);
  const [{ shape: base }] = baseFitter.find(view, 'largest');
  const own = {
    ...model,
    regression: learnPointRegression(
      [{ fit: base, label: base.map((x) => x + 2) }],
      baseFitter.views[0].meanShape,
      [],
    ),
    stages: [],
  };
  const gap = (share: number) => {
    const partner = { model: openModel('face68') as SdmModel, share };
    return pointErrors(
      base,
      new TransferPredictor(kernels, { ...own, partner }).predict(view, base).shape,
      span(0, 67),
    ).mean;
  };
  expect(gap(0)).toBeCloseTo(2 * Math.SQRT2);
  expect(gap(0.5)).toBeLessThan(0.7 * gap(0));
  expect(gap(1)).toBeLessThan(0.7 * gap(0.5));
});

test('a refit keeps its pins, and a misplaced label is assessed as worse', () => {
  const { view, truth, unit } = newFace(5);
  const [own] = fitter.views;
  const pinned = truth.map((value, i) => (i >> 1 === 4 ? value + 2 : NaN));
  const refitted = own.fitPinned(
    view,
    truth.map((value) => value + 4),
    pinned,
  )!;
  expect(pointAt(refitted, 4)).toEqual(pointAt(pinned, 4));
  expect(pointErrors(truth, refitted, [0, 1, 5]).mean).toBeLessThan(0.04 * unit);
  expect(
    own.assess(
      view,
      truth.map((value) => value + 0.15 * unit),
    ).error,
  ).toBeGreaterThan(2 * own.assess(view, truth).error);
});

test('labels personalise it, and OPIUM changes its fits until it is reset', () => {
  const { view, truth } = newFace(5);
  const quirk = truth.map((value, i) => value + (i % 2 ? 0 : 2));
  const adapt = capability(model.card, 'adapt');
  const personaliser = adapt.createPersonaliser(kernels, model);
  const personal = adapt.withPersonal(model, personaliser.learn([personaliser.prepare(view, quirk)!]));
  const errorOf = (one) =>
    pointErrors(quirk, createViewFitter(kernels, detector, one).find(view, 'largest')[0].shape, ALL).mean;
  expect(errorOf(decodeModel(encodeModel(personal)))).toBeLessThan(0.6 * errorOf(model));
  expect(errorOf(adapt.withPersonal(personal))).toBe(errorOf(model));

  const online = adapt.createOnlineAdapter(kernels, detector, model, { method: 'opium', c: 1, alpha: 1 });
  const fit = () => online.fitter.find(view, 'largest')[0];
  const before = fit();
  online.learn(view, before);
  expect(fit().shape).not.toEqual(before.shape);
  online.reset();
  expect(fit().shape).toEqual(before.shape);
});

test("its card carries the base's terms and what the base has seen, and parts that disagree are refused", () => {
  expect(model.card.terms).toContain(openModel('face68').card.terms);
  expect(seenData({ ...model.card, terms: '' })).toMatchObject([
    { publicSets: expect.arrayContaining(['300-W']), pictures: expect.any(Array) },
  ]);
  expect(() => decodeModel(encodeModel({ ...model, base: openModel('face49') } as TransferModel))).toThrow(
    'do not fit together',
  );
});
