import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { schemeById } from '../shapes/schemes.ts';
import type { Shape } from '../shapes/shape.ts';
import { Judge, type Verdict } from './judge.ts';
import { Memory } from './memory.ts';
import type { Model, Personal } from './model.ts';
import { Stage, startAt, type Fit } from './stage.ts';

export interface JudgedFit extends Verdict {
  shape: Shape;
  /** The frame that it started from. */
  start: Affine;
}

/** A model, loaded into one thread's kernels. */
export class Cascade {
  readonly model: Model;
  readonly stages: Stage[];
  private readonly locator: Stage[];
  private readonly memory: Memory;
  private readonly fitJudge: Judge;

  constructor(kernels: Kernels, model: Model) {
    this.model = model;
    this.stages = model.stages.map((data) => new Stage(kernels, data, model.meanShape));
    this.memory = new Memory(kernels, model.meanShape, schemeById(model.card.scheme).mirror);
    this.personalise({ stages: model.stages.map(({ personal }) => personal), memory: model.memory });
    this.locator = model.locator.map((data) => new Stage(kernels, data, model.meanShape));
    this.fitJudge = new Judge(kernels, model.judge, this.locator, model.meanShape);
  }

  /** In place of whatever adaptation had added. */
  personalise({ stages, memory }: Personal): void {
    this.stages.forEach(({ regressor }, index) => regressor.personalise(stages[index]));
    this.memory.hold(memory);
  }

  /** The pose of the face that lies near `frame`. */
  locate(view: View, frame: Affine): Affine {
    const { meanShape } = this.model;
    const fit = startAt(frame, meanShape);
    for (const stage of this.locator) stage.advance(view, fit);
    return fitSimilarity(meanShape, fit.shape);
  }

  /** K stages, J times over, from the mean shape in `frame`. */
  fit(view: View, frame: Affine, repeats: number, afterStage?: (stage: number, fit: Fit) => void): JudgedFit {
    const fit = startAt(frame, this.model.meanShape);
    for (let repeat = 0; repeat < repeats; repeat++) {
      // The stages would keep part of the memory's correction, and each repeat would add it again.
      if (repeat > 0) this.memory.undo(fit.shape);
      for (let index = 0; index < this.stages.length; index++) {
        this.advance(index, view, fit);
        afterStage?.(index, fit);
      }
    }
    return { shape: fit.shape, start: frame, ...this.judge(view, fit.shape) };
  }

  /** Runs the stages from `firstStage` on, once, from a copy of `shape`. Later stages reach less far. */
  descend(view: View, shape: Shape, firstStage = 0): Shape {
    const fit = { shape: shape.slice(), frame: fitSimilarity(this.model.meanShape, shape) };
    for (let index = firstStage; index < this.stages.length; index++) this.advance(index, view, fit);
    return fit.shape;
  }

  /** `descend`, judged. */
  refine(view: View, from: Shape, firstStage = 0): JudgedFit {
    const shape = this.descend(view, from, firstStage);
    return { shape, start: fitSimilarity(this.model.meanShape, from), ...this.judge(view, shape) };
  }

  /** For any shape with no point missing: a fit, a label, or the last frame's points. */
  judge(view: View, shape: Shape): Verdict {
    return this.fitJudge.verdict(view, shape);
  }

  private advance(index: number, view: View, fit: Fit): void {
    const stage = this.stages[index]!;
    stage.advance(view, fit);
    if (index === this.stages.length - 1) this.memory.correct(fit.shape, stage.observer.features);
  }
}
