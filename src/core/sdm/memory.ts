import type { Kernels } from '../kernels/kernels.ts';
import { invert, transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { FamiliarShape } from './familiar-shape.ts';
import { likenessOf, TIE_COUNT, type Likeness, type Look } from './likeness.ts';
import type { Model } from './model.ts';
import { takeStep } from './stage.ts';

/** A face that taught the model. `gain` has a row for each tie: how far a face so tied to it moves, in face units. */
export interface Remembered extends Look {
  gain: Float32Array;
}

/** `features` is kept, not copied. */
export function lookOf(shape: Shape, features: Int8Array, mean: Shape): Look {
  return { shape: Float32Array.from(transformShape(invert(fitSimilarity(mean, shape)), shape)), features };
}

/** Corrects a finished fit as the faces most like it had to be corrected. */
export class Memory {
  private readonly kernels: Kernels;
  private readonly model: Model;
  private readonly lastMove: Shape;
  /** Made with the first faces, as most models never get any. */
  private recall: { likeness: Likeness; familiar: FamiliarShape } | undefined;
  private faces: readonly Remembered[] = [];

  constructor(kernels: Kernels, model: Model) {
    this.kernels = kernels;
    this.model = model;
    this.lastMove = new Float64Array(model.meanShape.length);
  }

  hold(faces: readonly Remembered[] = []): void {
    this.faces = faces;
    if (faces.length === 0) return;
    if (!this.recall) {
      const likeness = likenessOf(this.kernels, this.model);
      this.recall = { likeness, familiar: new FamiliarShape(this.model.meanShape, likeness.regions) };
    }
    this.recall.likeness.know(faces);
  }

  /** Changes `shape` in place. `features` are those that the last stage saw. */
  correct(shape: Shape, features: Int8Array): void {
    const { faces } = this;
    if (faces.length === 0) return;
    const { likeness, familiar } = this.recall!;
    const mean = this.model.meanShape;
    const look = lookOf(shape, features, mean);
    const tiesByRegion = likeness.to(look);
    const step = familiar.stepFor(look, faces, tiesByRegion);
    tiesByRegion.forEach((ties, region) => {
      const { coordinates } = likeness.regions[region]!;
      for (let at = 0; at < ties.length; at++) {
        const { gain } = faces[Math.floor(at / TIE_COUNT)]!;
        const row = (at % TIE_COUNT) * step.length;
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
