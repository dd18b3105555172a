import type { ModelKind } from '../interface/model.ts';
import { AamFitter } from './aam-fitter.ts';
import type { AamModel } from './model.ts';
import { aamSchema } from './schema.ts';

/** An active appearance model with a left, a frontal and a right view. */
export const aam: ModelKind<AamModel> = {
  name: 'aam',
  title: 'An appearance model',
  schema: aamSchema,
  createFitter: (kernels, detector, model) => new AamFitter(kernels, detector, model),
};
