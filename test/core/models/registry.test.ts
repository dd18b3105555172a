import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { quiet } from '../../../scripts/profiles/quiet.ts';
import { trainOptions } from '../../../src/contracts/models.ts';
import { headBox } from '../../../src/core/detection/head.ts';
import { unwarped } from '../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { cardSchema } from '../../../src/core/models/interface/schema.ts';
import { newCard } from '../../../src/core/models/interface/training.ts';
import {
  capabilitiesOf,
  checkAdaptation,
  kindOf,
  kindToTrain,
  modelKinds,
} from '../../../src/core/models/registry.ts';
import { mean } from '../../../src/core/numbers.ts';
import { TrainingRecord } from '../../../src/core/seen/seen-data.ts';
import { invert, transformShape } from '../../../src/core/shapes/affine.ts';
import { Tracker } from '../../../src/core/tracking/tracker.ts';
import { reportScores } from '../../../src/worker/jobs/evaluate.ts';
import { train } from '../../../src/worker/jobs/train.ts';
import { loadDetector } from '../../../src/worker/models/detector.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';
import { kernels } from '../../support/kernels.ts';
import { labelledStills, subjectFiles } from '../../support/labelled-stills.ts';
import { scratch } from '../../support/scratch.ts';

/** The smallest useful kind of model: it puts the mean of its labels in the box of each head. */
const meanFace = {
  name: 'mean-face',
  title: 'A mean face',
  method: 'mean',
  schema: z.object({ card: cardSchema, inHead: z.array(z.number()) }),
  createFitter(_, detector, { inHead }) {
    const find = (image, wanted) =>
      detector.heads.find(image.pyramid, wanted).map((head) => ({
        shape: transformShape(head.frame, Float64Array.from(inHead)),
        box: headBox(head),
        confidence: 1,
      }));
    return {
      find,
      inBoxes: (image, _boxes, wanted) => find(image, wanted),
      follow: (image) => find(image, 'largest')[0],
    };
  },
  train: {
    presets: { mean: { title: 'Mean', description: 'It learns only the mean.' } },
    options: [],
    async train({ scheme, images }, options, host) {
      const own = host.createKernels();
      const [pyramid, { heads }, record] = [new Pyramid(own), host.createDetector(own), new TrainingRecord()];
      const shapes = [];
      for await (const { item, image } of host.pictures(images, record))
        shapes.push(
          transformShape(invert(heads.find(pyramid.load(image), 'largest')[0].frame), item.labels[0]),
        );
      const inHead = Array.from(shapes[0], (_, i) => mean(shapes.map((shape) => shape[i])));
      return { inHead, card: newCard(options, scheme, record, shapes.length, [0]) };
    },
  },
};

test('a kind that is only listed in the registry is trained, saved, opened, tracked and evaluated', async () => {
  const [unseen, ...stills] = await labelledStills();
  const source = { kind: 'paths', paths: [scratch(subjectFiles('a', stills, 0))] };
  const params = {
    source,
    options: trainOptions.parse({ preset: 'mean' }),
    out: join(scratch(), 'mean.model'),
  };
  await expect(train(params, quiet)).rejects.toThrow('There is no preset "mean".');
  modelKinds.push(meanFace);
  onTestFinished(
    () => void modelKinds.splice(0, Infinity, ...modelKinds.filter((kind) => kind !== meanFace)),
  );

  await train(params, quiet);
  const model = openModel(params.out);
  expect(model.card).toMatchObject({ kind: 'mean-face', faces: stills.length });
  expect(capabilitiesOf(model.card)).toEqual(['train']);
  expect(() => checkAdaptation(model.card, { method: 'auto' })).toThrow(
    'A mean face cannot be personalised.',
  );

  // A job's threads load the registry afresh, so the tracker runs here.
  const tracker = new Tracker(kernels, loadDetector(kernels), model, { wanted: 'all' });
  async function* tracked() {
    const frame = {
      media: { path: 'b.jpg' },
      faces: [{ landmarks: { scheme: 'face68', points: unseen.label } }],
    };
    const faces = tracker.track(unwarped(new Pyramid(kernels).load(unseen.image)), { boxes: [] });
    yield { frame, faces: [faces], note: null };
  }
  const request = {
    source,
    models: [{ name: 'mean' }],
    options: {},
    cards: [model.card],
    skipped: [],
    notes: [],
  };
  const { results } = await reportScores(tracked(), request, quiet);
  expect(results).toMatchObject([{ faces: 1, notFound: 0 }]);
  expect(results[0].nme).toBeLessThan(0.1);

  modelKinds.pop();
  expect(() => openModel(params.out)).toThrow('kind "mean-face", which needs a newer Lineament');
});

test('each bundled model states its kind, and offers what that kind can do', () => {
  const all = ['train', 'confidence', 'adapt', 'refine', 'inspect'];
  const cards = ['face68', 'views68', 'aam'].map((name) => openModel(name).card);
  expect(cards.map(({ kind }) => kind)).toEqual(['sdm', 'views', 'aam']);
  // A library holds cards that were written before they named their kind.
  const older = cards.map((card) => ({ ...card, kind: undefined }));
  expect(older.map(capabilitiesOf)).toEqual([all, all, ['train', 'pose', 'appearance']]);
  expect(older.map((card) => kindOf(card).name)).toEqual(['sdm', 'views', 'aam']);
});

test('the options choose the kind to train, and one that the kind does not take is refused', () => {
  const nameOf = (options) => kindToTrain(trainOptions.parse(options)).name;
  expect([{}, { views: false }, { preset: 'fast', base: 'face49' }].map(nameOf)).toEqual(
    Array(3).fill('transfer'),
  );
  expect([{ base: 'none' }, { preset: 'thesis' }, { stages: 2 }].map(nameOf)).toEqual(Array(3).fill('sdm'));
  expect([{ views: true }, { preset: 'aam', base: 'none' }].map(nameOf)).toEqual(['views', 'aam']);
  expect(() => nameOf({ base: 'face68', ridge: 1 })).toThrow('starts from a base takes no ridge.');
  expect(() => nameOf({ base: 'face68', preset: 'thesis' })).toThrow('An SDM takes no base.');
  expect(() => nameOf({ preset: 'aam', views: true })).toThrow('An appearance model takes no views.');
});
