import type { MeasureOptions } from '../../contracts/measure-jobs.ts';
import { Pyramid } from '../../core/image/pyramid.ts';
import {
  roundValues,
  type Estimator,
  type MeasuredFace,
} from '../../core/measures/interface/measured-face.ts';
import { measureNamed } from '../../core/measures/registry.ts';
import type { GreyImage } from '../../core/records/frame.ts';
import { estimators } from '../models/estimators.ts';
import { loadKernels } from '../resources.ts';

export class MeasureWork {
  private readonly kernels = loadKernels();
  private readonly pyramid = new Pyramid(this.kernels);
  private estimator: Estimator | undefined;

  /** A thread serves one job, so the options are the same in every call. */
  estimate(options: MeasureOptions, image: GreyImage, follows: boolean): MeasuredFace[] {
    const measure = measureNamed(options.measure);
    this.estimator ??= estimators[measure.name]!(this.kernels, options);
    const faces = this.estimator(this.pyramid.load(image), follows);
    return faces.map((face) => ({ ...face, values: roundValues(measure, face.values) }));
  }
}
