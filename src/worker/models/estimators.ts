import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import type { Estimator } from '../../core/measures/interface/measured-face.ts';
import { measurePose, type PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { HeadDetector } from '../../core/detection/head-detector.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { AppearanceEstimator } from '../../core/measures/pose/appearance-estimator.ts';
import { loadAamEstimator } from './aam-estimator.ts';
import { loadHeadModel } from './detector.ts';

/** Loads the estimator of each measure in `core/measures/registry.ts`, by the measure's name. */
export const estimators: Record<string, (kernels: Kernels, options: MeasureOptions) => Estimator> = {
  pose: (kernels, { method, faces }) => measurePose(loadPoseEstimator(kernels, method), faces),
};

export function loadPoseEstimator(kernels: Kernels, method: string): PoseEstimator {
  if (method === 'aam') return loadAamEstimator(kernels);
  const model = loadHeadModel();
  return new AppearanceEstimator(kernels, new HeadDetector(kernels, model), model.poser);
}
