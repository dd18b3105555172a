import { AamFitter } from '../aam/aam-fitter.ts';
import type { Detector } from '../detection/detector.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from '../sdm/cascade.ts';
import type { FaceFitter } from '../tracking/fitter.ts';
import { SdmFitter } from '../tracking/sdm-fitter.ts';
import { ViewsFitter } from '../views/views-fitter.ts';
import type { AnyModel } from './any-model.ts';

/** `repeats` is an SDM's J; the default is the model's. */
export function createFitter(
  kernels: Kernels,
  detector: Detector,
  model: AnyModel,
  repeats?: number,
): FaceFitter {
  if ('kind' in model && model.kind === 'aam') return new AamFitter(kernels, detector, model);
  if ('kind' in model) return new ViewsFitter(kernels, detector, model, repeats);
  return new SdmFitter(detector, new Cascade(kernels, model), repeats);
}
