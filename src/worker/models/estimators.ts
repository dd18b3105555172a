import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import { HeadDetector } from '../../core/detection/head-detector.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import type { Estimator } from '../../core/measures/interface/measured-face.ts';
import { AppearanceEstimator } from '../../core/measures/pose/appearance-estimator.ts';
import { measurePose, type PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { ModelPoseEstimator } from '../../core/measures/pose/model-estimator.ts';
import { createFitter } from '../../core/models/registry.ts';
import { loadDetector, loadHeadModel } from './detector.ts';
import { openModel } from './model-store.ts';

/** Loads the estimator of each measure in `core/measures/registry.ts`, by the measure's name. */
export const estimators: Record<string, (kernels: Kernels, options: MeasureOptions) => Estimator> = {
  pose: (kernels, { method, faces }) => measurePose(loadPoseEstimator(kernels, method), faces),
};

/** Every method but `auto` has the name of the model that it fits. */
export function loadPoseEstimator(kernels: Kernels, method: string): PoseEstimator {
  if (method !== 'auto') {
    const model = openModel(method);
    return new ModelPoseEstimator(createFitter(kernels, loadDetector(kernels), model), model);
  }
  const model = loadHeadModel();
  return new AppearanceEstimator(kernels, new HeadDetector(kernels, model), model.pose);
}
