import { expect, test } from 'vitest';
import { AdaptationGrid } from '../../../src/core/experiment/adaptation-grid.ts';
import { REPEATS } from '../../../src/core/experiment/sampling.ts';
import { unwarped } from '../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../src/core/image/pyramid.ts';
import { Opium } from '../../../src/core/models/sdm/adapt/opium.ts';
import { FaceFinder } from '../../../src/core/models/sdm/fit/face-finder.ts';
import { SdmPredictor } from '../../../src/core/models/sdm/fit/predictor.ts';
import { loadDetector } from '../../../src/worker/models/detector.ts';
import { openModel } from '../../../src/worker/models/model-store.ts';
import { kernels } from '../../support/kernels.ts';
import { labelledStills } from '../../support/labelled-stills.ts';

test('each cell is what adapting and fitting on their own give, with no label and no earlier subject in it', async () => {
  const model = openModel('face68');
  const detector = loadDetector(kernels);
  const settings = { method: 'opium-light' as const, c: 1, alpha: 1, seed: 1, imageCounts: [0, 1, 2] };
  const [stranger, scored, ...lessons] = (await labelledStills()).slice(0, 4);
  const sweep = new AdaptationGrid(kernels, detector, model, settings);
  for (const subject of [[stranger], lessons]) {
    sweep.startSubject();
    for (const { image } of subject) sweep.learn({ image, boxes: [], label: new Float64Array() });
  }

  const pyramid = new Pyramid(kernels);
  const finder = new FaceFinder(detector, new SdmPredictor(kernels, model), model.card.repeats);
  const found = ({ image }) => {
    const view = unwarped(pyramid.load(image));
    return [view, finder.find(view, 'largest')[0].start] as const;
  };
  const expected = settings.imageCounts.flatMap((count) =>
    REPEATS.map((repeats) => {
      const predictor = new SdmPredictor(kernels, model);
      const opium = new Opium(kernels, predictor, settings);
      for (const lesson of lessons.slice(0, count)) opium.learn(...found(lesson), repeats);
      return predictor.fit(...found(scored), repeats).shape;
    }),
  );
  expect(sweep.fit({ ...scored, boxes: [] })).toEqual(expected);
  expect(new Set(expected.map(String)).size).toBe(12);
});
