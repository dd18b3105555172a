import type { ModelKind } from '../interface/model.ts';
import { sdmCapabilities, sdmTraining } from '../sdm/kind.ts';
import { MULTIVIEW, multiviewSchema, type MultiviewModel } from './model.ts';
import { MultiviewFitter } from './multiview-fitter.ts';

/** One SDM for each view, from the front to the profile. */
export const multiview: ModelKind<MultiviewModel> = {
  name: MULTIVIEW,
  title: 'A model of several views',
  method: 'sdm',
  bundled: ['views68'],
  schema: multiviewSchema,
  train: {
    ...sdmTraining,
    options: [...sdmTraining.options, 'views'],
    train: async (...input) => (await import('./train-multiview.ts')).trainMultiview(...input),
  },
  ...sdmCapabilities<MultiviewModel>({
    sdmsOf: ({ views }) => views,
    mapSdms: (model, change) => ({
      ...model,
      views: model.views.map((view, index) => ({ ...view, model: change(view.model, index) })),
    }),
    fitterOf: (detector, views, model, repeats) => new MultiviewFitter(detector, views, model, repeats),
  }),
};
