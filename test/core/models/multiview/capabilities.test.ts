import { expect, test } from 'vitest';
import { Auditor } from '../../../../src/core/audit/auditor.ts';
import { chooseFrames } from '../../../../src/core/audit/next-frames.ts';
import { referenceFits } from '../../../../src/core/audit/reference-fit.ts';
import { AdaptationGrid } from '../../../../src/core/experiment/adaptation-grid.ts';
import { REPEATS } from '../../../../src/core/experiment/sampling.ts';
import { unwarped } from '../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../src/core/image/pyramid.ts';
import { pointErrors } from '../../../../src/core/metrics/face-error.ts';
import { squareBox } from '../../../../src/core/models/multiview/side-shapes.ts';
import { capability, createViewFitter } from '../../../../src/core/models/registry.ts';
import { mean } from '../../../../src/core/numbers.ts';
import { face68 } from '../../../../src/core/shapes/face-schemes.ts';
import { span } from '../../../../src/core/shapes/scheme.ts';
import { Tracker } from '../../../../src/core/tracking/tracker.ts';
import { loadDetector } from '../../../../src/worker/models/detector.ts';
import { openModel } from '../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../support/kernels.ts';
import { turnedFace } from '../../../support/turned-faces.ts';

// Views 0 to 4 are frontal, three-quarter left and right, and profile left and right. The sides share parameters.
const model = openModel('views68');
const detector = loadDetector(kernels);
const fitter = createViewFitter(kernels, detector, model);
const pyramid = new Pyramid(kernels);
const OPIUM = { c: 1, alpha: 1.01 };

const load = ({ image }) => unwarped(pyramid.load(image));
const boxesOf = ({ points }) => [squareBox(points)];
const gap = (a, b) => pointErrors(a, b, span(17, 67)).mean;
const lowered = ({ points }) => points.map((value, i) => value + (i % 2 ? 3 : 0));
const isAdapted = ({ stages, exemplars }) => Boolean(exemplars?.length) || stages.some(Boolean);

test.each(['auto', 'opium-light', 'opium'])(
  'tracking with %s adapts only the view that fits the face',
  (method) => {
    const tracker = new Tracker(kernels, detector, model, {
      wanted: 'largest',
      online: { method, ...OPIUM },
    });
    const face = turnedFace(-48);
    const track = (subject) =>
      tracker.track(load(face), { boxes: boxesOf(face), subject })[0].landmarks.points;
    const [first, second] = [track('a'), track('a')];
    expect(tracker.adapter.personal().map(isAdapted)).toEqual([false, true, false]);
    expect(second).not.toEqual(first);
    expect(gap(face.points, second)).toBeLessThan(3);
    expect(track('b')).toEqual(first);
  },
);

test('an experiment learns from one profile and scores the other with it, but not frontal faces', () => {
  const settings = { method: 'auto', labels: true, seed: 1, imageCounts: [0, 2], ...OPIUM };
  const grid = new AdaptationGrid(kernels, detector, model, settings);
  const labelled = (face) => ({ image: face.image, boxes: boxesOf(face), label: lowered(face) });
  grid.startSubject();
  expect([80, 86].map((yaw) => grid.learn(labelled(turnedFace(yaw, yaw))))).toEqual([true, true]);
  const errors = (face) => grid.fit(labelled(face)).map((fit) => gap(lowered(face), fit));
  const [profile, frontal] = [errors(turnedFace(-83)), errors(turnedFace(0))];
  expect(profile[REPEATS.length]).toBeLessThan(0.8 * profile[0]);
  // Labels turn the refiner on, which is all that may change a frontal fit.
  expect(frontal[REPEATS.length]).toBeGreaterThan(0.85 * frontal[0]);
});

test('the audit fits each label in its own view, and finds a stray point on a right profile', () => {
  const referenceOf = (face, points = face.points) =>
    referenceFits(fitter, model.card, load(face), [{ scheme: 'face68', points }])[0];
  expect([0, 48, -48, 85, -85].map((yaw) => referenceOf(turnedFace(yaw)).viewIndex)).toEqual([0, 1, 2, 3, 4]);

  const faces = span(0, 11).map((i) => turnedFace(-78 - i, i + 1));
  faces[5].points[2 * 30 + 1] -= 20;
  const fits = faces.map((face, number) => ({ ...referenceOf(face), number }));
  const auditor = new Auditor(fitter.views[4], face68, fits);
  const [worst] = fits.map((fit) => auditor.test(fit)).sort((a, b) => b.score - a.score);
  expect(worst).toMatchObject({
    fault: 'stray',
    points: [30],
    reason: expect.stringContaining('too far up'),
  });
});

test('next asks for one frame of each view, and a labelled profile stands for both sides', () => {
  const described = (yaw) => {
    const face = turnedFace(yaw);
    const image = load(face);
    const [{ shape, viewIndex, error }] = fitter.inBoxes(image, boxesOf(face), 'largest');
    return { descriptor: fitter.views[viewIndex].describe(image, shape), viewIndex, error };
  };
  const faces = [0, 2, 4, 47, -48, -84, -86].map(described);
  const chosen = (known, count) =>
    chooseFrames(fitter.views, faces, known, count).map(
      ({ index }) => fitter.views[faces[index].viewIndex].parameterSet,
    );
  expect(new Set(chosen([], 3))).toEqual(new Set([0, 1, 2]));
  expect(new Set(chosen([described(85)], 2))).toEqual(new Set([0, 1]));
});

test('Inspect shows a right profile in the mirrored profile view, and ends where tracking ends', () => {
  const face = turnedFace(-85);
  const inspector = capability(model.card, 'inspect').createInspector(kernels, detector, model);
  const traceOf = ({ image, landmarks }) => {
    inspector.load(image, [{ landmarks }]);
    return inspector.answer({ face: 0, question: { kind: 'trace' } });
  };
  const [right, left] = [traceOf(face), traceOf(turnedFace(85))];
  expect([right.view, left.view]).toEqual([true, false].map((mirrored) => ({ name: 'profile', mirrored })));
  const [tracked] = fitter.find(load(face), 'all');
  expect([right.start, right.confidence]).toEqual(['detector', expect.closeTo(tracked.confidence, 1)]);
  // The head is symmetric, so the view sees much the same picture and label from either side.
  const [a, b] = [right, left].map(({ steps }) => steps.at(-1));
  expect(gap(Float64Array.from(a.label), Float64Array.from(b.label))).toBeLessThan(0.05);
  expect(mean(Array.from(a.image.pixels, (grey, i) => Math.abs(grey - b.image.pixels[i])))).toBeLessThan(12);
});
