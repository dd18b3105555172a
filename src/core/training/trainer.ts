import { featureCount } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { BATCH_SAMPLES, createEquations, finishEquations } from '../linalg/normal-equations.ts';
import type { Model, StageData, TrainedStage } from '../sdm/model.ts';
import type { Box, Shape } from '../shapes/shape.ts';
import { anchorFaces, facesToDetect } from './anchors.ts';
import type { TrainingPlan } from './plan.ts';
import { LOCATOR_DISTURBANCE } from './presets.ts';
import {
  KEPT_STEPS,
  type Pass,
  type Solution,
  type Solving,
  type Task,
  type Team,
  type Workspace,
} from './tasks.ts';

/** The locator and the judge have few features, and need no more samples than this. */
const LOCATOR_SAMPLES = 20_000;
const JUDGE_SAMPLES = 14_000;
const DETECT_BATCH = 512;

/** In the coordinates of the face's cut. */
export interface TrainingFace {
  label: Shape;
  box?: Box;
  subject?: string;
}

export interface Monitor {
  /** Called between batches; it may throw to cancel. */
  progress(step: string, done: number, total: number): void;
  /** `error` is the mean over the training samples, in face units. */
  stageDone(stage: number, error: number): Promise<void>;
}

function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(4 * length));
}

function createWorkspace(plan: TrainingPlan, faces: readonly TrainingFace[]): Workspace {
  const { length } = plan.meanShape;
  const samples = faces.length * plan.samplesPerFace;
  const labels = sharedFloats(faces.length * length);
  faces.forEach(({ label }, face) => labels.set(label, face * length));
  return {
    plan,
    set: {
      faces: faces.length,
      sources: Int32Array.from(faces.keys()),
      labels,
      anchors: sharedFloats(3 * faces.length),
    },
    fits: sharedFloats(samples * (length + 4)),
    errors: sharedFloats(samples),
    detections: sharedFloats(3 * faces.length).fill(NaN),
    steps: sharedFloats(KEPT_STEPS * length),
    nextItem: new Int32Array(new SharedArrayBuffer(4)),
  };
}

/** Leads a team through training. The model depends on the plan and the faces, not on the team's size. */
export class Trainer {
  private readonly kernels: Kernels;
  private readonly team: Team;
  private readonly monitor: Monitor;
  private readonly boxes: (Box | undefined)[];
  private readonly workspace: Workspace;
  private done = 0;
  private total = 0;

  constructor(
    kernels: Kernels,
    team: Team,
    plan: TrainingPlan,
    faces: readonly TrainingFace[],
    monitor: Monitor,
  ) {
    this.kernels = kernels;
    this.team = team;
    this.monitor = monitor;
    this.boxes = faces.map(({ box }) => box);
    this.workspace = createWorkspace(plan, faces);
  }

  async train(): Promise<Omit<Model, 'card'>> {
    const { workspace, monitor } = this;
    const { plan, errors, steps } = workspace;
    const { disturbance } = plan;
    const samples = errors.length;
    // Odd, so that mirrored samples are taken as often as the others.
    const strideFor = (most: number): number => Math.ceil(samples / most) | 1;
    const locating = { stride: strideFor(LOCATOR_SAMPLES), disturbance: LOCATOR_DISTURBANCE };
    const judging = { stride: strideFor(JUDGE_SAMPLES), disturbance };
    this.total =
      plan.locator.length * this.sizeOf(locating) + plan.stages.length * samples + this.sizeOf(judging);
    await this.team.join(workspace);
    await this.detect();
    const placements = anchorFaces(workspace, this.boxes);

    const locator: TrainedStage[] = [];
    for (const next of plan.locator) {
      const pass: Pass = { kind: 'stage', ...locating, previous: locator.at(-1), next };
      locator.push({
        plan: next,
        regressor: (await this.regress('Learning to locate faces', pass)).regressor!,
      });
    }
    const stages: StageData[] = [];
    for (const next of plan.stages) {
      const step = `Stage ${stages.length + 1} of ${plan.stages.length}`;
      const pass: Pass = { kind: 'stage', stride: 1, disturbance, previous: stages.at(-1), next };
      const { regressor, prior } = await this.regress(step, pass, { stage: next, withPrior: true });
      if (stages.length > 0) await monitor.stageDone(stages.length, this.meanError());
      stages.push({ plan: next, regressor: regressor!, prior: prior!, steps: new Float32Array(steps) });
    }
    const { regressor } = await this.regress('Learning to judge fits', { kind: 'judge', ...judging, stages });
    await monitor.stageDone(stages.length, this.meanError());
    const judge = { plan: plan.judge, regressor: regressor! };
    return { meanShape: plan.meanShape, samples, placements, locator, stages, judge };
  }

  private sizeOf({ stride }: { stride: number }): number {
    return Math.ceil(this.workspace.errors.length / stride);
  }

  private async detect(): Promise<void> {
    const faces = facesToDetect(this.boxes);
    for (let first = 0; first < faces.length; first += DETECT_BATCH) {
      this.monitor.progress('Detecting faces', first, faces.length);
      await this.run({ kind: 'detect', faces: faces.slice(first, first + DETECT_BATCH) });
    }
  }

  private async regress(step: string, pass: Pass, solving: Solving = {}): Promise<Solution> {
    const samples = this.sizeOf(pass);
    const { kernels, monitor } = this;
    const { plan, errors } = this.workspace;
    using _ = kernels.heap.scope();
    const isStage = pass.kind === 'stage';
    const features = featureCount(isStage ? pass.next : plan.judge, plan.meanShape.length / 2);
    const equations = createEquations(kernels, features, isStage ? plan.meanShape.length : 1);
    errors.fill(NaN);
    await this.run({ kind: 'begin', pass, equations });
    for (let first = 0; first < samples; first += BATCH_SAMPLES) {
      monitor.progress(step, this.done, this.total);
      const count = Math.min(BATCH_SAMPLES, samples - first);
      await this.run({ kind: 'describe', first, count });
      await this.run({ kind: 'sum', count });
      this.done += count;
    }
    monitor.progress(step, this.done, this.total);
    const moments = finishEquations(kernels, equations);
    return Object.assign({}, ...(await this.run({ kind: 'solve', moments, samples, ...solving })));
  }

  private run(task: Task): Promise<Solution[]> {
    Atomics.store(this.workspace.nextItem, 0, 0);
    return this.team.run(task);
  }

  private meanError(): number {
    const errors = this.workspace.errors.filter(Number.isFinite);
    return errors.reduce((sum, error) => sum + error, 0) / (errors.length || 1);
  }
}
