import {
  AdaptationGrid,
  type GridSettings,
  type LabelledImage,
} from '../../core/experiment/adaptation-grid.ts';
import type { Model } from '../../core/models/interface/model.ts';
import type { Shape } from '../../core/shapes/shape.ts';
import { loadDetector } from '../models/detector.ts';
import { loadKernels } from '../resources.ts';

export class GridWork {
  private grid!: AdaptationGrid;

  loadGrid(model: Model, settings: GridSettings, teacher?: Model): void {
    const kernels = loadKernels();
    this.grid = new AdaptationGrid(kernels, loadDetector(kernels), model, settings, teacher);
  }

  startSubject(): void {
    this.grid.startSubject();
  }

  startControl(): void {
    this.grid.startControl();
  }

  learn(labelled: LabelledImage): boolean {
    return this.grid.learn(labelled);
  }

  fit(labelled: LabelledImage): Shape[] | undefined {
    return this.grid.fit(labelled);
  }
}
