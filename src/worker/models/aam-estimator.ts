import type { Kernels } from '../../core/kernels/kernels.ts';
import { AamEstimator } from '../../core/measures/pose/aam-estimator.ts';
import type { PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { AamFitter } from '../../core/models/aam/aam-fitter.ts';
import type { AamModel } from '../../core/models/aam/model.ts';
import { loadDetector } from './detector.ts';
import { openModel } from './model-store.ts';

/** For the pose method `aam`, which is defined by this kind of model. */
export function openAam(name: string): AamModel {
  return openModel(name) as AamModel;
}

export function loadAamEstimator(kernels: Kernels, model: AamModel = openAam('aam')): PoseEstimator {
  return new AamEstimator(new AamFitter(kernels, loadDetector(kernels), model), model);
}
