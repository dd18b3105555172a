import type { PoseMethod } from '../../contracts/pose-job.ts';
import { HeadDetector } from '../../core/detection/head-detector.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { AppearanceEstimator } from '../../core/measures/pose/appearance-estimator.ts';
import type { PoseEstimator } from '../../core/measures/pose/estimator.ts';
import { loadAamEstimator } from './aam-estimator.ts';
import { loadHeadModel } from './detector.ts';

export function loadPoseEstimator(kernels: Kernels, method: PoseMethod): PoseEstimator {
  if (method === 'aam') return loadAamEstimator(kernels);
  const model = loadHeadModel();
  return new AppearanceEstimator(kernels, new HeadDetector(kernels, model), model.poser);
}
