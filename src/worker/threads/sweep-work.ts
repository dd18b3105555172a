import { Sweep, type SweepSettings, type Trial } from '../../core/experiment/sweep.ts';
import type { AnyModel } from '../../core/models/any-model.ts';
import type { Model } from '../../core/sdm/model.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class SweepWork {
  private sweep!: Sweep;

  loadSweep(model: Model, settings: SweepSettings, teacher?: AnyModel): void {
    const kernels = loadKernels();
    this.sweep = new Sweep(kernels, loadDetector(kernels), model, settings, teacher);
  }

  startSubject(): void {
    this.sweep.startSubject();
  }

  startControl(): void {
    this.sweep.startOver();
  }

  learnInSweep(trial: Trial): boolean {
    return this.sweep.learn(trial);
  }

  fitInSweep(trial: Trial): Shape[] | undefined {
    return this.sweep.fit(trial);
  }
}
