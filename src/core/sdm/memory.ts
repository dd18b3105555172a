import type { Kernels } from '../kernels/kernels.ts';
import { invert, transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import { Likeness, type Look } from './likeness.ts';
import { takeStep } from './stage.ts';

/** A face that taught the model. A face like it moves by `gain` times their likeness, in face units. */
export interface Remembered extends Look {
  gain: Float32Array;
}

/** `features` is kept, not copied. */
export function lookOf(shape: Shape, features: Int8Array, mean: Shape): Look {
  return { shape: Float32Array.from(transformShape(invert(fitSimilarity(mean, shape)), shape)), features };
}

/** Corrects a finished fit as the faces most like it had to be corrected. */
export class Memory {
  private readonly likeness: Likeness;
  private readonly mean: Shape;
  private readonly lastMove: Shape;
  private faces: readonly Remembered[] = [];

  constructor(kernels: Kernels, mean: Shape, mirror: readonly number[] | undefined) {
    this.likeness = new Likeness(kernels, mirror);
    this.mean = mean;
    this.lastMove = new Float64Array(mean.length);
  }

  hold(faces: readonly Remembered[] = []): void {
    this.faces = faces;
    if (faces.length > 0) this.likeness.know(faces);
  }

  /** Changes `shape` in place. `features` are those that the last stage saw. */
  correct(shape: Shape, features: Int8Array): void {
    const { faces, mean } = this;
    if (faces.length === 0) return;
    const step = new Float64Array(shape.length);
    this.likeness.to(lookOf(shape, features, mean)).forEach((likeness, face) => {
      const { gain } = faces[face]!;
      for (let i = 0; i < step.length; i++) step[i]! += likeness * gain[i]!;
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
