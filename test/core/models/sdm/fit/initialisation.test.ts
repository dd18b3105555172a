import { expect, test } from 'vitest';
import { unwarped } from '../../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../../src/core/image/pyramid.ts';
import { fitAt } from '../../../../../src/core/models/sdm/fit/cascade.ts';
import { driftOf } from '../../../../../src/core/models/sdm/fit/confidence-estimator.ts';
import { fitFromLastPose, locateAndFit } from '../../../../../src/core/models/sdm/fit/initialisation.ts';
import { SdmPredictor } from '../../../../../src/core/models/sdm/fit/predictor.ts';
import { compose, similarity } from '../../../../../src/core/shapes/affine.ts';
import { fitSimilarity } from '../../../../../src/core/shapes/procrustes.ts';
import { openModel } from '../../../../../src/worker/models/model-store.ts';
import { kernels } from '../../../../support/kernels.ts';
import { labelledStills } from '../../../../support/labelled-stills.ts';

const [still] = await labelledStills();
const image = unwarped(new Pyramid(kernels).load(still.image));

test.each([
  ['head68', 0.03, true],
  ['head68', 0.4, false],
  ['face68', 0.03, false],
])('%s follows a face that has moved by %d to the same place; it skips locating: %s', (name, x, skips) => {
  const predictor = new SdmPredictor(kernels, openModel(name));
  const { meanShape } = predictor.model;
  const last = compose(fitSimilarity(meanShape, still.label), similarity(1, 0, { x, y: 0 }));
  const followed = fitFromLastPose(predictor, image, last, 1);
  expect(followed.start === last).toBe(skips);
  expect(
    driftOf(locateAndFit(predictor, image, last, 1).shape, fitAt(followed.shape, meanShape)),
  ).toBeLessThan(0.005);
});
