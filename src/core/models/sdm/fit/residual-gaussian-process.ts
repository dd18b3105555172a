import type { Kernels } from '../../../kernels/kernels.ts';
import { invert, transformShape } from '../../../shapes/affine.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { SubjectShapePrior } from './subject-shape-prior.ts';
import {
  residualKernelOf,
  COMPONENT_COUNT,
  type ResidualKernel,
  type FaceDescriptor,
} from './residual-kernel.ts';
import type { SdmModel } from './model.ts';
import { takeStep } from './stage.ts';

/** A face that taught the model. `gain` has a row for each tie: how far a face so tied to it moves, in face units. */
export interface Exemplar extends FaceDescriptor {
  gain: Float32Array;
}

/** `features` is kept, not copied. */
export function describeFace(shape: Shape, features: Int8Array, mean: Shape): FaceDescriptor {
  return { shape: Float32Array.from(transformShape(invert(fitSimilarity(mean, shape)), shape)), features };
}

/** Corrects a finished fit as the faces most like it had to be corrected. */
export class ResidualGaussianProcess {
  private readonly kernels: Kernels;
  private readonly model: SdmModel;
  private readonly lastMove: Shape;
  /** Made with the first faces, as most models never get any. */
  private recall: { likeness: ResidualKernel; familiar: SubjectShapePrior } | undefined;
  private faces: readonly Exemplar[] = [];

  constructor(kernels: Kernels, model: SdmModel) {
    this.kernels = kernels;
    this.model = model;
    this.lastMove = new Float64Array(model.meanShape.length);
  }

  setExemplars(faces: readonly Exemplar[] = []): void {
    this.faces = faces;
    if (faces.length === 0) return;
    if (!this.recall) {
      const likeness = residualKernelOf(this.kernels, this.model);
      this.recall = { likeness, familiar: new SubjectShapePrior(this.model.meanShape, likeness.regions) };
    }
    this.recall.likeness.setExemplars(faces);
  }

  /** Changes `shape` in place. `features` are those that the last stage saw. */
  correct(shape: Shape, features: Int8Array): void {
    const { faces } = this;
    if (faces.length === 0) return;
    const { likeness, familiar } = this.recall!;
    const mean = this.model.meanShape;
    const look = describeFace(shape, features, mean);
    const tiesByRegion = likeness.evaluate(look);
    const step = familiar.stepFor(look, faces, tiesByRegion);
    tiesByRegion.forEach((ties, region) => {
      const { coordinates } = likeness.regions[region]!;
      for (let at = 0; at < ties.length; at++) {
        const { gain } = faces[Math.floor(at / COMPONENT_COUNT)]!;
        const row = (at % COMPONENT_COUNT) * step.length;
        for (const i of coordinates) step[i]! += ties[at]! * gain[row + i]!;
      }
    });
    takeStep({ shape: this.lastMove.fill(0), frame: fitSimilarity(mean, shape) }, step);
    this.move(shape, 1);
  }

  /** Takes the last correction back. */
  undo(shape: Shape): void {
    if (this.faces.length > 0) this.move(shape, -1);
  }

  private move(shape: Shape, sign: number): void {
    for (let i = 0; i < shape.length; i++) shape[i]! += sign * this.lastMove[i]!;
  }
}
