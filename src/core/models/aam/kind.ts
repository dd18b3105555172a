import type { ModelKind } from '../interface/model.ts';
import { AamFitter } from './aam-fitter.ts';
import type { AamModel } from './model.ts';
import { classOfShape } from './pose-classifier.ts';
import { aamSchema } from './schema.ts';
import { missingViews, showAppearance } from './show-appearance.ts';

/** An active appearance model with a left, a frontal and a right view. */
export const aam: ModelKind<AamModel> = {
  name: 'aam',
  title: 'An appearance model',
  method: 'aam',
  bundled: ['aam'],
  schema: aamSchema,
  createFitter: (kernels, detector, model) => new AamFitter(kernels, detector, model),
  train: {
    presets: {
      aam: { title: 'AAM', description: 'An active appearance model, with head pose.' },
      'aam-paper': { title: 'AAM, as published', description: 'It uses grey levels and the basic update.' },
    },
    options: [],
    train: async (...input) => (await import('./train-from-labels.ts')).trainAam(...input),
    warnings: missingViews,
  },
  pose: { classify: classOfShape },
  appearance: { show: showAppearance },
};
