import { InputError } from '../../core/errors.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { AamEstimator } from '../../core/measures/pose/aam-estimator.ts';
import type { PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { AamFitter } from '../../core/models/aam/aam-fitter.ts';
import type { AamModel } from '../../core/models/aam/model.ts';
import { loadDetector } from './detector.ts';
import { openModel } from './model-store.ts';

export function openAam(name: string): AamModel {
  const model = openModel(name);
  if (model.card.appearanceViews) return model as AamModel;
  throw new InputError(`${name}: This needs an appearance model.`);
}

export function loadAamEstimator(kernels: Kernels, model: AamModel = openAam('aam')): PoseEstimator {
  return new AamEstimator(new AamFitter(kernels, loadDetector(kernels), model), model);
}
