import type { Detector } from '../../../detection/detector.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Cascade } from '../fit/cascade.ts';
import { residualKernelOf, type ResidualKernel } from '../fit/residual-kernel.ts';
import { transformShape, type Affine } from '../../../shapes/affine.ts';
import { personalOf } from './personal.ts';
import { residualOf, regressResiduals, type FitResidual } from './residual-regression.ts';
import { PseudoLabeller } from './pseudo-labeller.ts';

/** The oldest give way, so that an endless video costs the same for every frame. */
const KEPT_FACES = 24;
/** Frames between two lessons. Nearer ones teach nothing new, and a lesson costs ten fits. */
const UPDATE_PERIOD = 4;

/** `auto` while tracking: the model remembers how its teacher corrected the last faces. R never changes. */
export class OnlineAdapter {
  private readonly cascade: Cascade;
  /** The model as it was given, which every miss is measured from. */
  private readonly given: Cascade;
  private readonly labeller: PseudoLabeller;
  private readonly kernel: ResidualKernel;
  private residuals: FitResidual[] = [];
  private frames = 0;

  constructor(kernels: Kernels, detector: Detector, cascade: Cascade) {
    const { model } = cascade;
    this.cascade = cascade;
    this.given = new Cascade(kernels, model);
    this.labeller = new PseudoLabeller(kernels, detector, model);
    this.kernel = residualKernelOf(kernels, model);
  }

  reset(): void {
    this.residuals = [];
    this.frames = 0;
    this.cascade.personalise(personalOf(this.cascade.model));
  }

  learn(view: WarpedImage, start: Affine): void {
    if (this.frames++ % UPDATE_PERIOD !== 0) return;
    const { model } = this.cascade;
    const advice = this.labeller.labelNear(view, transformShape(start, model.meanShape));
    if ('refusal' in advice) return;
    this.residuals = [...this.residuals, residualOf(this.given, view, start, advice.label)].slice(
      -KEPT_FACES,
    );
    const memory = [...(model.memory ?? []), ...regressResiduals(this.kernel, this.residuals)];
    this.cascade.personalise({ ...personalOf(model), memory });
  }
}
