import { beforeAll, expect, test } from 'vitest';
import { unwarped } from '../../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../../src/core/image/pyramid.ts';
import { pointErrors } from '../../../../../src/core/metrics/face-error.ts';
import { capability, createPseudoLabeller, refined } from '../../../../../src/core/models/registry.ts';
import { SdmPersonaliser } from '../../../../../src/core/models/sdm/adapt/personaliser.ts';
import { locateAndFit } from '../../../../../src/core/models/sdm/fit/initialisation.ts';
import { withPersonal } from '../../../../../src/core/models/sdm/fit/model.ts';
import { SdmPredictor } from '../../../../../src/core/models/sdm/fit/predictor.ts';
import { Random } from '../../../../../src/core/random.ts';
import { fitSimilarity } from '../../../../../src/core/shapes/procrustes.ts';
import { span } from '../../../../../src/core/shapes/scheme.ts';
import { loadDetector } from '../../../../../src/worker/models/detector.ts';
import { openModel } from '../../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../../support/kernels.ts';
import { labelledStills } from '../../../../support/labelled-stills.ts';

const model = openModel('face68');
const pyramid = new Pyramid(kernels);
const detector = loadDetector(kernels);
const personaliser = new SdmPersonaliser(kernels, model);
const BROWS = span(17, 26);
const MOUTH = span(48, 67);
const RAISE = 6;

let stills;
beforeAll(async () => void (stills = await labelledStills()));

const viewOf = ({ image }) => unwarped(pyramid.load(image));
/** A lab that labels the brows' upper edge. */
const raised = ({ label }) =>
  label.map((value, i) => (i % 2 && BROWS.includes(i >> 1) ? value - RAISE : value));
const fitOf = (predictor, still) =>
  locateAndFit(predictor, viewOf(still), fitSimilarity(model.meanShape, still.label), 1);
const taught = (personal) => new SdmPredictor(kernels, withPersonal(model, personal));
const adapterOf = (given) =>
  capability(given.card, 'adapt').createOnlineAdapter(kernels, detector, given, { method: 'auto' });
const gap = (predictor, still, points) =>
  pointErrors(raised(still), fitOf(predictor, still).shape, points).mean;

test("one correction moves that frame nearly all the way, and the subject's others a good part of it", () => {
  const predictor = taught(personaliser.learn([personaliser.prepare(viewOf(stills[0]), raised(stills[0]))]));
  expect(gap(predictor, stills[0], BROWS)).toBeLessThan(0.15 * RAISE);
  expect(gap(predictor, stills[1], BROWS)).toBeLessThan(0.7 * RAISE);
  expect(gap(predictor, stills[1], MOUTH)).toBeLessThan(0.2 * RAISE);
});

test('a label of a few points teaches those, and one of two points teaches nothing', () => {
  const only = (points) => raised(stills[0]).map((value, i) => (points.includes(i >> 1) ? value : NaN));
  const study = personaliser.prepare(viewOf(stills[0]), only([...BROWS, 30, 57]));
  const predictor = taught(personaliser.learn([study]));
  expect(gap(predictor, stills[1], BROWS)).toBeLessThan(0.7 * RAISE);
  expect(gap(predictor, stills[1], MOUTH)).toBeLessThan(0.2 * RAISE);
  expect(personaliser.prepare(viewOf(stills[0]), only([17, 26]))).toBeUndefined();
});

test('learning again without a study takes its lesson back exactly', () => {
  const studies = stills.slice(0, 2).map((still) => personaliser.prepare(viewOf(still), raised(still)));
  const fitAfter = (some) => fitOf(taught(personaliser.learn(some)), stills[2]).shape;
  const first = fitAfter(studies.slice(0, 1));
  expect(fitAfter(studies)).not.toEqual(first);
  expect(fitAfter(studies.slice(0, 1))).toEqual(first);
  expect(fitAfter([])).toEqual(fitOf(new SdmPredictor(kernels, model), stills[2]).shape);
});

test('the teacher labels a face, and refuses noise, with or without a box', () => {
  const teacher = createPseudoLabeller(kernels, detector, model);
  const { label } = teacher.label(viewOf(stills[0]), []);
  expect(pointErrors(stills[0].label, label, span(17, 67)).mean).toBeLessThan(1.5);
  const random = new Random(3);
  const image = {
    width: 200,
    height: 200,
    pixels: Uint8Array.from({ length: 40_000 }, () => random.below(256)),
  };
  expect(teacher.label(viewOf({ image }), [])).toEqual({ refusal: 'No face was found.' });
  const box = { x: 50, y: 50, width: 100, height: 100 };
  expect(teacher.label(viewOf({ image }), [box]).refusal).toMatch(/doubts|disagree/);
});

test('online learning takes on what the refiner knows, and resets', () => {
  const adapter = adapterOf(model);
  const { predictor } = adapter.fitter.views[0];
  const before = fitOf(predictor, stills[0]);
  const wanted = fitOf(new SdmPredictor(kernels, refined(model)), stills[0]).shape;
  const miss = ({ shape }) => pointErrors(wanted, shape, span(0, 67)).mean;
  for (let frame = 0; frame < 12; frame++) adapter.learn(viewOf(stills[0]), { ...before, viewIndex: 0 });
  expect(miss(fitOf(predictor, stills[0]))).toBeLessThan(0.6 * miss(before));
  adapter.reset();
  expect(fitOf(predictor, stills[0]).shape).toEqual(before.shape);
});

test.each([false, true])('online learning keeps what labels taught (refined: %s)', (refines) => {
  const student = new SdmPersonaliser(kernels, { ...model, refines });
  const adapter = adapterOf(
    withPersonal(model, student.learn([student.prepare(viewOf(stills[0]), raised(stills[0]))])),
  );
  const { predictor } = adapter.fitter.views[0];
  expect(predictor.model.refines).toBe(refines);
  const { start } = fitOf(predictor, stills[0]);
  for (let frame = 0; frame < 12; frame++) adapter.learn(viewOf(stills[0]), { start, viewIndex: 0 });
  expect(gap(predictor, stills[0], BROWS)).toBeLessThan(0.4 * RAISE);
});

test('a model that learnt a person without its refiner is not refined afterwards', () => {
  const personal = withPersonal(
    model,
    personaliser.learn([personaliser.prepare(viewOf(stills[0]), stills[0].label)]),
  );
  expect(refined(model).refines).toBe(true);
  expect(refined(personal).refines).toBeUndefined();
});
