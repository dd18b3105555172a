// Trains an SDM by the Supervised Descent Method (Xiong and De la Torre, 2013). Each stage is a ridge regression,
// R = C (D + λI)⁻¹, from the features of Monte Carlo starts to the steps that would reach their labels. The locator
// is trained first, then the main stages, then the confidence estimator, and last the refiner.
import { featureCount } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import {
  BATCH_SAMPLES,
  createEquations,
  finishEquations,
  type NormalEquations,
} from '../../../linalg/normal-equations.ts';
import { Random } from '../../../random.ts';
import { span } from '../../../shapes/scheme.ts';
import { pointCount, type Box, type Shape } from '../../../shapes/shape.ts';
import { confidenceFeatureCount } from '../fit/confidence-estimator.ts';
import type { PatchNetworkData, SdmModel, StageData, TrainedStage } from '../fit/model.ts';
import { anchorFaces, facesToDetect } from './anchors.ts';
import { calibrateConfidence, holdOut, type ScoredTrial } from './calibration.ts';
import type { TrainedCascade } from './fit-simulator.ts';
import { initialiseNetwork, NETWORK_BATCH, PatchNetworkTrainer } from './patch-network-trainer.ts';
import type { TrainingPlan } from './plan.ts';
import { LOCATOR_AUGMENTATION } from './presets.ts';
import { REFINER_LAYOUT } from './refiner-trainer.ts';
import { KEPT_STEPS, type Workspace } from './samples.ts';
import type { Pass, SolveOptions, Task, TaskResult, TrainingPool } from './tasks.ts';

/** The locator and the confidence estimator have few features, and need no more samples than this. */
const LOCATOR_SAMPLES = 20_000;
const CONFIDENCE_SAMPLES = 20_000;
/** A scheme of many points gets fewer samples, since each point's outcome is kept. */
const CALIBRATION = { samples: 3000, points: 300_000 };
const DETECT_BATCH = 512;
/** The refiner trains on this many batches between two reports of progress. */
const ROUND_BATCHES = 48;

/** In the coordinates of the face's crop. */
export interface TrainingFace {
  label: Shape;
  box?: Box;
  subject?: string;
}

export interface TrainingMonitor {
  /** It is called between batches, and may throw to cancel. */
  progress(step: string, done: number, total: number): void;
  /** `error` is the mean over the training samples, in face units. */
  stageDone(stage: number, error: number): Promise<void>;
}

function sharedFloats(length: number): Float32Array {
  return new Float32Array(new SharedArrayBuffer(4 * length));
}

function createWorkspace(plan: TrainingPlan, faces: readonly TrainingFace[], order: number[]): Workspace {
  const { length } = plan.meanShape;
  const samples = faces.length * plan.samplesPerFace;
  const labels = sharedFloats(faces.length * length);
  order.forEach((source, face) => labels.set(faces[source]!.label, face * length));
  return {
    plan,
    set: {
      faces: faces.length,
      sources: Int32Array.from(order),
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

function thinned(samples: number, most: number): { stride: number; count: number } {
  // The stride is odd, so that mirrored samples are taken as often as the others.
  const stride = Math.ceil(samples / most) | 1;
  return { stride, count: Math.ceil(samples / stride) };
}

/** Directs a pool of workers. The model depends on the plan and the faces, and not on the number of workers. */
export class Trainer {
  private readonly kernels: Kernels;
  private readonly pool: TrainingPool;
  private readonly monitor: TrainingMonitor;
  private readonly boxes: (Box | undefined)[];
  private readonly workspace: Workspace;
  /** How many of the last faces calibrate the confidence estimator. */
  private readonly heldOut: number;
  private done = 0;
  private total = 0;

  constructor(
    kernels: Kernels,
    pool: TrainingPool,
    plan: TrainingPlan,
    faces: readonly TrainingFace[],
    monitor: TrainingMonitor,
  ) {
    this.kernels = kernels;
    this.pool = pool;
    this.monitor = monitor;
    const { order, heldOut } = holdOut(
      faces.map(({ subject }) => subject),
      plan.seed,
    );
    this.heldOut = heldOut;
    this.boxes = order.map((source) => faces[source]!.box);
    this.workspace = createWorkspace(plan, faces, order);
  }

  async train(): Promise<Omit<SdmModel, 'card'>> {
    const { workspace, monitor } = this;
    const { plan } = workspace;
    const samples = workspace.errors.length;
    const locating = thinned(samples, LOCATOR_SAMPLES);
    const scoring = thinned(this.trainingSamples, CONFIDENCE_SAMPLES);
    this.total =
      plan.locator.length * locating.count +
      plan.stages.length * samples +
      scoring.count +
      plan.refiner.networks.length * plan.refiner.batches * NETWORK_BATCH;
    await this.pool.join(workspace);
    await this.detect();
    const placements = anchorFaces(workspace, this.boxes);

    const locator: TrainedStage[] = [];
    for (const next of plan.locator) {
      const previous = locator.at(-1);
      const pass: Pass = { kind: 'stage', ...locating, augmentation: LOCATOR_AUGMENTATION, previous, next };
      locator.push(await this.regress('Learning to locate faces', pass));
    }
    const { stages, validationStages } = await this.trainStages();
    const pass: Pass = {
      kind: 'confidence',
      ...scoring,
      cascade: { locator, stages },
      next: plan.confidence,
    };
    const confidence = await this.regress('Learning to estimate confidence', pass);
    await monitor.stageDone(stages.length, this.meanError());
    const trials = await this.scoreHeldOut(confidence, { locator, stages: validationStages });
    return {
      settings: plan.settings,
      meanShape: plan.meanShape,
      samples,
      placements,
      locator,
      stages,
      confidence: { ...confidence, ...calibrateConfidence(trials, this.heldOut, plan.refitBelow) },
      refiner: await this.trainRefiner(trials.flatMap(({ residual }) => residual ?? [])),
    };
  }

  /** The number of samples before those of the held-out faces. */
  private get trainingSamples(): number {
    const { set, plan } = this.workspace;
    return (set.faces - this.heldOut) * plan.samplesPerFace;
  }

  /** Each stage is solved twice from the same sums: without the held-out faces for validation, and then with them. */
  private async trainStages(): Promise<{ stages: StageData[]; validationStages: TrainedStage[] }> {
    const { plan, errors, steps } = this.workspace;
    const { augmentation } = plan;
    const count = errors.length;
    const stages: StageData[] = [];
    const validationStages: TrainedStage[] = [];
    for (const next of plan.stages) {
      using _ = this.kernels.heap.scope();
      const step = `Stage ${stages.length + 1} of ${plan.stages.length}`;
      const pass: Pass = { kind: 'stage', stride: 1, count, augmentation, previous: stages.at(-1), next };
      const equations = await this.begin(pass);
      await this.sum(step, 0, this.trainingSamples);
      const early = await this.solve(equations, this.trainingSamples, { stage: next });
      validationStages.push({ plan: next, regressor: early.regressor! });
      await this.sum(step, this.trainingSamples, count);
      const { regressor, prior } = await this.solve(equations, count, { stage: next, withPrior: true });
      if (stages.length > 0) await this.monitor.stageDone(stages.length, this.meanError());
      stages.push({ plan: next, regressor: regressor!, prior: prior!, steps: new Float32Array(steps) });
    }
    return { stages, validationStages };
  }

  private async trainRefiner(residuals: Shape[]): Promise<PatchNetworkData[] | undefined> {
    const { kernels } = this;
    const { refiner, meanShape, seed } = this.workspace.plan;
    if (refiner.networks.length === 0 || residuals.length === 0) return undefined;
    using _ = kernels.heap.scope();
    const random = new Random(seed);
    const networks = refiner.networks.map((plan) =>
      initialiseNetwork(kernels, plan, REFINER_LAYOUT, meanShape, random),
    );
    for (let first = 0; first < refiner.batches; first += ROUND_BATCHES) {
      this.monitor.progress('Learning to refine fits', this.done, this.total);
      const batches = span(first, Math.min(first + ROUND_BATCHES, refiner.batches) - 1);
      await this.run({ kind: 'refine', networks, residuals, batches });
      this.done += networks.length * batches.length * NETWORK_BATCH;
    }
    return networks.map((network) => new PatchNetworkTrainer(kernels, network, meanShape).trained);
  }

  private async scoreHeldOut(confidence: TrainedStage, cascade: TrainedCascade): Promise<ScoredTrial[]> {
    const { plan, errors } = this.workspace;
    const most = Math.min(CALIBRATION.samples, CALIBRATION.points / pointCount(plan.meanShape));
    const { stride, count } = thinned(errors.length - this.trainingSamples, most);
    const samples = Array.from({ length: count }, (_, index) => this.trainingSamples + index * stride);
    const shares = await this.run({ kind: 'score', cascade, confidence, samples });
    // Threads take trials in any order, which must not show in the model.
    return shares.flatMap((share) => share.trials!).sort((a, b) => a.index - b.index);
  }

  private async detect(): Promise<void> {
    const faces = facesToDetect(this.boxes);
    for (let first = 0; first < faces.length; first += DETECT_BATCH) {
      this.monitor.progress('Detecting faces', first, faces.length);
      await this.run({ kind: 'detect', faces: faces.slice(first, first + DETECT_BATCH) });
    }
  }

  private async regress(step: string, pass: Pass): Promise<TrainedStage> {
    using _ = this.kernels.heap.scope();
    const equations = await this.begin(pass);
    await this.sum(step, 0, pass.count);
    return { plan: pass.next, regressor: (await this.solve(equations, pass.count)).regressor! };
  }

  private async begin(pass: Pass): Promise<NormalEquations> {
    const { plan, errors } = this.workspace;
    const points = pointCount(plan.meanShape);
    const equations =
      pass.kind === 'stage'
        ? createEquations(this.kernels, featureCount(pass.next, points), 2 * points)
        : createEquations(this.kernels, confidenceFeatureCount(pass.next, points), 1 + points);
    errors.fill(NaN);
    await this.run({ kind: 'begin', pass, equations });
    return equations;
  }

  private async sum(step: string, from: number, to: number): Promise<void> {
    for (let first = from; first < to; first += BATCH_SAMPLES) {
      this.monitor.progress(step, this.done, this.total);
      const count = Math.min(BATCH_SAMPLES, to - first);
      await this.run({ kind: 'describe', first, count });
      await this.run({ kind: 'sum', count });
      this.done += count;
    }
    this.monitor.progress(step, this.done, this.total);
  }

  private async solve(
    equations: NormalEquations,
    samples: number,
    solving: SolveOptions = {},
  ): Promise<TaskResult> {
    const moments = finishEquations(this.kernels, equations);
    return Object.assign({}, ...(await this.run({ kind: 'solve', moments, samples, ...solving })));
  }

  private run(task: Task): Promise<TaskResult[]> {
    Atomics.store(this.workspace.nextItem, 0, 0);
    return this.pool.run(task);
  }

  private meanError(): number {
    const errors = this.workspace.errors.filter(Number.isFinite);
    return errors.reduce((sum, error) => sum + error, 0) / (errors.length || 1);
  }
}
