import type { PoseMethod } from '../../contracts/pose-job.ts';
import { HeadFinder } from '../../core/detection/head-finder.ts';
import type { Kernels } from '../../core/kernels/kernels.ts';
import { AppearanceEstimator } from '../../core/pose/appearance-estimator.ts';
import type { PoseEstimator } from '../../core/pose/estimator.ts';
import { loadAamEstimator } from './aam-estimator.ts';
import { loadHeadModel } from './detector.ts';

export function loadPoseEstimator(kernels: Kernels, method: PoseMethod): PoseEstimator {
  if (method === 'aam') return loadAamEstimator(kernels);
  const model = loadHeadModel();
  return new AppearanceEstimator(kernels, new HeadFinder(kernels, model), model.poser);
}
