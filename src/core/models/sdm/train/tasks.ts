import type { Moments, NormalEquations } from '../../../linalg/normal-equations.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { StageData, StagePlan, TrainedStage } from '../fit/model.ts';
import type { ScoredTrial } from './calibration.ts';
import type { TrainedCascade } from './fit-simulator.ts';
import type { TrainableNetwork } from './patch-network-trainer.ts';
import type { Augmentation } from './presets.ts';
import type { Workspace } from './samples.ts';

/** One pass over `count` samples, `stride` apart, which extracts the features that `next` describes. */
export type Pass = { stride: number; count: number; next: StagePlan } &
  /** Takes the previous stage's step, or draws the start, then describes the sample for the next stage. */
  (
    | { kind: 'stage'; augmentation: Augmentation; previous?: TrainedStage }
    /** Simulates a whole fit, then describes its result for the confidence estimator. */
    | { kind: 'confidence'; cascade: TrainedCascade }
  );

export type Task =
  | { kind: 'detect'; faces: number[] }
  | { kind: 'begin'; pass: Pass; equations: NormalEquations }
  | { kind: 'describe'; first: number; count: number }
  | { kind: 'sum'; count: number }
  | { kind: 'score'; cascade: TrainedCascade; confidence: TrainedStage; samples: number[] }
  | { kind: 'refine'; networks: TrainableNetwork[]; residuals: Shape[]; batches: number[] }
  | ({ kind: 'solve'; moments: Moments; samples: number } & SolveOptions);

export interface SolveOptions {
  /** It is given for a main stage, which alone takes the plan's own λ, reach and PCA. */
  stage?: StagePlan;
  withPrior?: boolean;
}

export interface TaskResult extends Partial<Pick<StageData, 'regressor' | 'prior'>> {
  trials?: ScoredTrial[];
}

/** Threads that share the kernels' memory. Each runs every task, and they divide its items among them. */
export interface TrainingPool {
  join(workspace: Workspace): Promise<void>;
  run(task: Task): Promise<TaskResult[]>;
}
