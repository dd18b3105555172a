import { AamEstimator } from '../../core/measures/pose/aam-estimator.ts';
import { AamFitter } from '../../core/models/aam/aam-fitter.ts';
import type { AamModel } from '../../core/models/aam/model.ts';
import { InputError } from '../../core/errors.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import type { PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { loadDetector } from './detector.ts';
import { openAnyModel } from './model-store.ts';

export function openAam(name: string): AamModel {
  const model = openAnyModel(name);
  if ('kind' in model && model.kind === 'aam') return model;
  throw new InputError(`${name}: This needs an appearance model.`);
}

export function loadAamEstimator(kernels: Kernels, model: AamModel = openAam('aam')): PoseEstimator {
  return new AamEstimator(new AamFitter(kernels, loadDetector(kernels), model), model);
}
