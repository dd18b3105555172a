import { AamFitter } from './aam/aam-fitter.ts';
import type { Detector } from '../detection/detector.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Cascade } from './sdm/fit/cascade.ts';
import type { FaceFitter } from './interface/fitter.ts';
import { SdmFitter } from './sdm/fit/sdm-fitter.ts';
import { MultiviewFitter } from './multiview/multiview-fitter.ts';
import type { Model } from './interface/model.ts';

/** `repeats` is an SDM's J; the default is the model's. */
export function createFitter(
  kernels: Kernels,
  detector: Detector,
  model: Model,
  repeats?: number,
): FaceFitter {
  if ('kind' in model && model.kind === 'aam') return new AamFitter(kernels, detector, model);
  if ('kind' in model) return new MultiviewFitter(kernels, detector, model, repeats);
  return new SdmFitter(detector, new Cascade(kernels, model), repeats);
}
