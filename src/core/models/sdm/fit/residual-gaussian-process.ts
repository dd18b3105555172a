// Corrects a personal model's fits by Gaussian process regression. The training points are the exemplars, which are
// the subject's exemplars with known residuals. The correction is the posterior mean, plus the subject's shape prior.
import type { Kernels } from '../../../kernels/kernels.ts';
import { invert, transformShape } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { takeStep } from './cascade.ts';
import type { Exemplar, SdmModel } from './model.ts';
import { residualKernelOf, type FaceDescriptor, type ResidualKernel } from './residual-kernel.ts';
import { COMPONENT_COUNT } from './settings.ts';
import { SubjectShapePrior } from './subject-shape-prior.ts';

/** `features` is kept, not copied. */
export function describeFace(shape: Shape, features: Int8Array, mean: Shape): FaceDescriptor {
  return { shape: Float32Array.from(transformShape(invert(fitSimilarity(mean, shape)), shape)), features };
}

export class ResidualGaussianProcess {
  private readonly kernels: Kernels;
  private readonly model: SdmModel;
  private readonly lastMove: Shape;
  /** They are made with the first exemplars, as most models never get any. */
  private parts: { kernel: ResidualKernel; prior: SubjectShapePrior } | undefined;
  private exemplars: readonly Exemplar[] = [];

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.model = model;
    this.lastMove = new Float64Array(model.meanShape.length);
  }

  setExemplars(exemplars: readonly Exemplar[] = []): void {
    this.exemplars = exemplars;
    if (exemplars.length === 0) return;
    if (!this.parts) {
      const { meanShape, settings } = this.model;
      const kernel = residualKernelOf(this.kernels, this.model);
      this.parts = { kernel, prior: new SubjectShapePrior(meanShape, kernel.regions, settings.shapePrior) };
    }
    this.parts.kernel.setExemplars(exemplars);
  }

  /** Changes `shape` in place. `features` are those of the last stage. */
  correct(shape: Shape, features: Int8Array): void {
    const { exemplars } = this;
    if (exemplars.length === 0) return;
    const { kernel, prior } = this.parts!;
    const mean = this.model.meanShape;
    const face = describeFace(shape, features, mean);
    const byRegion = kernel.evaluate(face);
    const step = prior.stepFor(face, exemplars, byRegion);
    byRegion.forEach((values, region) => {
      const { coordinates } = kernel.regions[region]!;
      for (let at = 0; at < values.length; at++) {
        const { gain } = exemplars[Math.floor(at / COMPONENT_COUNT)]!;
        const row = (at % COMPONENT_COUNT) * step.length;
        for (const i of coordinates) step[i]! += values[at]! * gain[row + i]!;
      }
    });
    takeStep({ shape: this.lastMove.fill(0), frame: fitSimilarity(mean, shape) }, step);
    this.move(shape, 1);
  }

  /** Takes the last correction back. */
  undo(shape: Shape): void {
    if (this.exemplars.length > 0) this.move(shape, -1);
  }

  private move(shape: Shape, sign: number): void {
    for (let i = 0; i < shape.length; i++) shape[i]! += sign * this.lastMove[i]!;
  }
}
