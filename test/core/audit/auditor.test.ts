import { describe, expect, test } from 'vitest';
import { Auditor } from '../../../src/core/audit/auditor.ts';
import { SUSPECT_SCORE } from '../../../src/core/audit/finding.ts';
import { Random } from '../../../src/core/random.ts';
import { face49, face68 } from '../../../src/core/shapes/face-schemes.ts';
import { span } from '../../../src/core/shapes/scheme.ts';
import { schemeById } from '../../../src/core/shapes/schemes.ts';
import { selectPoints } from '../../../src/core/shapes/shape.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';

const view = { scheme: face68, meanShape: openModel('face68').meanShape };

const shifted = (label: Float64Array, points: number[], x: number, y: number) =>
  label.map((value, i) => value + (points.includes(i >> 1) ? (i % 2 ? y : x) : 0));
const reordered = (label: Float64Array, changes: Record<number, number>) =>
  selectPoints(
    label,
    span(0, 67).map((point) => changes[point] ?? point),
  );

/** A lab that puts the brows 20 % of the eye distance higher than the model, and now and then leaves out the jaw's end. */
function sightings(count: number) {
  const random = new Random(3);
  return span(0, count - 1).map((number) => {
    const fit = view.meanShape.map((value) => value + 0.01 * random.normal());
    const label = shifted(fit, span(17, 26), 0, -0.2).map((value) => value + 0.01 * random.normal());
    if (number % 3 === 0) label.fill(NaN, 0, 4);
    return { number, label, fit, confidence: 0.99, error: 0.03 };
  });
}

const faults = [
  [
    {
      fault: 'stray',
      points: [30],
      reason: expect.stringMatching(/nose tip \(30\) is too far left, by 1\d %/),
    },
    (label) => shifted(label, [30], -0.15, 0),
  ],
  [{ fault: 'stray', points: [8, 54] }, (label) => shifted(shifted(label, [8], 0, 0.4), [54], 0.2, 0)],
  [
    { fault: 'offset', points: [], reason: expect.stringContaining('too far down') },
    (label) => shifted(label, span(0, 67), 0, 0.15),
  ],
  [{ fault: 'offset', points: span(42, 47) }, (label) => shifted(label, span(42, 47), 0.1, -0.1)],
  [{ fault: 'swapped', order: face68.mirror }, (label) => selectPoints(label, face68.mirror)],
  [
    { fault: 'swapped', points: span(36, 41) },
    (label) => reordered(label, { 36: 39, 37: 38, 38: 37, 39: 36, 40: 41, 41: 40 }),
  ],
  [
    { fault: 'swapped', points: expect.arrayContaining([48, 54]) },
    (label) => reordered(label, { 48: 54, 54: 48 }),
  ],
  [{ fault: 'wrong-face' }, (label) => shifted(label, span(0, 67), 2, 0)],
  [{ fault: 'wrong-face' }, (label) => label.map((value) => 1.6 * value)],
] as const;

describe.each([
  [30, 'a small set'],
  [200, 'a larger one'],
])('among %i labels of another habit, %s', (count) => {
  const sample = sightings(count);
  faults.forEach(([, plant], i) => (sample[i].label = plant(sample[i].label)));
  const auditor = new Auditor(view, face68, sample);
  const findings = sample.map((sighting) => auditor.test(sighting));

  test('each fault is named', () => {
    expect(findings.slice(0, faults.length)).toMatchObject(faults.map(([finding]) => finding));
  });

  test('the faults are suspects, and no other label is', () => {
    expect(findings.map(({ score }) => score >= SUSPECT_SCORE)).toEqual(
      sample.map((_, i) => i < faults.length),
    );
  });
});

test('a scheme that shares no point with the model is learnt from its labels, swapped sides included', () => {
  const sample = sightings(40).map((one) => ({ ...one, label: selectPoints(one.label, face49.face68) }));
  sample[0].label = shifted(sample[0].label, [13], 0.15, 0);
  sample[1].label = selectPoints(sample[1].label, face49.mirror);
  const unnamed = schemeById('points49');
  const auditor = new Auditor(view, unnamed, sample);
  expect(auditor.test(sample[0])).toMatchObject({ fault: 'stray', points: [13] });
  expect(auditor.test(sample[1])).toMatchObject({
    fault: 'swapped',
    reason: 'Left and right are swapped.',
  });
  expect(new Auditor(view, unnamed, sample.slice(2, 3)).test(sample[2])).toBeUndefined();
});

test('a label that the model sees no face under is listed, without blame', () => {
  const sample = sightings(20);
  sample[0].confidence = 0.01;
  expect(new Auditor(view, face68, sample).test(sample[0])).toMatchObject({
    fault: 'no-face',
    score: SUSPECT_SCORE,
  });
});
