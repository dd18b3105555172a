import type { Moments, NormalEquations } from '../../../linalg/normal-equations.ts';
import type { Prior, RegressorData, StagePlan, TrainedStage } from '../fit/model.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { ScoredTrial } from './calibration.ts';
import type { TrainingPlan } from './plan.ts';
import type { Augmentation } from './presets.ts';
import type { TrainableNetwork } from './refiner-network.ts';
import type { TrainingSet } from './samples.ts';
import type { TrainedCascade } from './fit-simulator.ts';

/** How many of each stage's steps a model keeps for adaptation. */
export const KEPT_STEPS = 128;

/** What every member of the team is given once. The arrays are shared between threads. */
export interface Workspace {
  plan: TrainingPlan;
  set: TrainingSet;
  /** For each sample, its fit so far: the shape, then the frame's xx, yx, x and y. */
  fits: Float32Array;
  /** For each sample, the error of that fit. */
  errors: Float32Array;
  /** Rows of (x, y, size): the box that our detector gave each face, or NaN. */
  detections: Float32Array;
  steps: Float32Array;
  /** Members take a task's items by counting this up. */
  nextItem: Int32Array;
}

/** What a run of `describe` tasks does to every `stride`th of the first samples, `count` in all. */
export type Pass = { stride: number; count: number; next: StagePlan } &
  /** Takes the previous stage's step, or draws the start, then describes the sample for the next stage. */
  (
    | { kind: 'stage'; disturbance: Augmentation; previous?: TrainedStage }
    /** Runs a trial, and describes its result for the judge. */
    | { kind: 'judge'; fitter: TrainedCascade }
  );

export type Task =
  | { kind: 'detect'; faces: number[] }
  | { kind: 'begin'; pass: Pass; equations: NormalEquations }
  | { kind: 'describe'; first: number; count: number }
  | { kind: 'sum'; count: number }
  | { kind: 'score'; fitter: TrainedCascade; judge: TrainedStage; samples: number[] }
  | { kind: 'refine'; members: TrainableNetwork[]; misses: Shape[]; batches: number[] }
  | ({ kind: 'solve'; moments: Moments; samples: number } & SolveOptions);

export interface SolveOptions {
  /** Given for a main stage, which alone takes the plan's own λ, reach and PCA. */
  stage?: StagePlan;
  withPrior?: boolean;
}

export interface TaskResult {
  regressor?: RegressorData;
  prior?: Prior;
  trials?: ScoredTrial[];
}

/** Threads that share the kernels' memory. Each runs every task, and they divide its items among them. */
export interface TrainingPool {
  join(workspace: Workspace): Promise<void>;
  run(task: Task): Promise<TaskResult[]>;
}
