import type { PoseMethod } from '../../contracts/pose-job.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import type { PosedFace, PoseEstimator } from '../../core/measures/pose/estimator.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { loadPoseEstimator } from '../models/pose-estimators.ts';
import { loadKernels } from '../resources.ts';

export class PoseWork {
  private readonly kernels = loadKernels();
  private readonly pyramid = new Pyramid(this.kernels);
  private estimator: PoseEstimator | undefined;

  /** A thread serves one job, so the method is the same in every call. */
  estimatePose(method: PoseMethod, image: GreyImage, follows: boolean): PosedFace | undefined {
    this.estimator ??= loadPoseEstimator(this.kernels, method);
    return this.estimator.estimate(this.pyramid.load(image), follows);
  }
}
