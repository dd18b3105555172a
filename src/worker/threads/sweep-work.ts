import { ViolaJones } from '../../core/detection/viola-jones.ts';
import { Sweep, type SweepSettings, type Trial } from '../../core/experiment/sweep.ts';
import type { Model } from '../../core/sdm/model.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { loadHaarCascades, loadKernels } from '../resources.ts';

export class SweepWork {
  private sweep!: Sweep;

  loadSweep(model: Model, settings: SweepSettings): void {
    const kernels = loadKernels();
    this.sweep = new Sweep(kernels, new ViolaJones(kernels, loadHaarCascades()), model, settings);
  }

  startSubject(): void {
    this.sweep.startSubject();
  }

  learnInSweep(trial: Trial): boolean {
    return this.sweep.learn(trial);
  }

  fitInSweep(trial: Trial): Shape[] | undefined {
    return this.sweep.fit(trial);
  }
}
