import type { ViolaJones } from '../../../detection/viola-jones.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import {
  fillGroup,
  SAMPLE_GROUP,
  stripCount,
  sumStrip,
  type NormalEquations,
} from '../../../linalg/normal-equations.ts';
import { FAILURE_NME } from '../../../metrics/scores.ts';
import { Random } from '../../../random.ts';
import type { FaceLoader } from '../../interface/training.ts';
import { Regressor } from '../fit/regressor.ts';
import type { ScoredTrial } from './calibration.ts';
import { detectLabelled } from './face-crop.ts';
import { FitSimulator } from './fit-simulator.ts';
import { ImageCache } from './image-cache.ts';
import { passDescriber, type Describer } from './passes.ts';
import { RefinerTrainer } from './refiner-trainer.ts';
import { labelOf, type Workspace } from './samples.ts';
import { priorOf, solveRegressor } from './solve-stage.ts';
import type { Task, TaskResult } from './tasks.ts';

/** Consecutive samples share a face, which then need be loaded only once. */
const ITEM_SAMPLES = 4 * SAMPLE_GROUP;

/** One thread's share of training. */
export class TrainingWorker {
  private readonly kernels: Kernels;
  private readonly detector: ViolaJones;
  private readonly workspace: Workspace;
  private readonly images: ImageCache;
  private pass!: { describe: Describer; equations: NormalEquations };

  constructor(kernels: Kernels, detector: ViolaJones, workspace: Workspace, loadFace: FaceLoader) {
    this.kernels = { ...kernels, heap: new Heap(kernels.heap.memory) };
    this.detector = detector;
    this.workspace = workspace;
    this.images = new ImageCache(kernels, (face, pyramid) => loadFace(workspace.set.sources[face]!, pyramid));
  }

  run(task: Task): TaskResult {
    const { kernels, workspace } = this;
    switch (task.kind) {
      case 'detect':
        for (const item of this.items(task.faces.length)) this.detect(task.faces[item]!);
        return {};
      case 'begin':
        kernels.heap.clear();
        this.pass = {
          describe: passDescriber(kernels, workspace, task.pass, this.images),
          equations: task.equations,
        };
        return {};
      case 'describe':
        for (const item of this.items(task.count / ITEM_SAMPLES)) this.describe(task, item * ITEM_SAMPLES);
        return {};
      case 'sum':
        for (const strip of this.items(stripCount(this.pass.equations))) {
          sumStrip(kernels, this.pass.equations, task.count, strip);
        }
        return {};
      case 'score':
        return { trials: this.score(task) };
      case 'refine':
        for (const item of this.items(task.networks.length)) this.refine(task, item);
        return {};
      case 'solve':
        return this.solve(task);
    }
  }

  private *items(count: number): Generator<number> {
    for (let item; (item = Atomics.add(this.workspace.nextItem, 0, 1)) < count;) yield item;
  }

  private detect(face: number): void {
    const { plan, set, detections } = this.workspace;
    const box = detectLabelled(this.detector, this.images.plain(face), labelOf(set, face), plan.meanShape);
    if (box) detections.set([box.x, box.y, box.width], 3 * face);
  }

  private describe({ first, count }: { first: number; count: number }, from: number): void {
    const { describe, equations } = this.pass;
    for (let slot = from; slot < Math.min(count, from + ITEM_SAMPLES); slot += SAMPLE_GROUP) {
      fillGroup(this.kernels, equations, slot, (offset, features) =>
        slot + offset < count ? describe(first + slot + offset, features) : undefined,
      );
    }
  }

  private score({ cascade, confidence, samples }: Task & { kind: 'score' }): ScoredTrial[] {
    const { kernels, images } = this;
    const { plan, set } = this.workspace;
    kernels.heap.clear();
    const simulator = new FitSimulator(kernels, plan, set, images, cascade);
    const scorer = new Regressor(kernels, confidence.regressor);
    return Array.from(this.items(samples.length), (index) => {
      const trial = simulator.run(samples[index]!);
      const { errors } = trial;
      const isFair = trial.kind === 'usual' || trial.kind === 'degraded';
      const [face, ...points] = Array.from(scorer.apply(simulator.features(trial)), (score, i) => ({
        score,
        error: errors[i]!,
        isFair,
      }));
      return {
        index,
        face: face!,
        points,
        residual: trial.kind === 'usual' && errors[0]! < FAILURE_NME ? simulator.residual(trial) : undefined,
        drift: isFair && plan.refitBelow ? simulator.drift(trial) : undefined,
      };
    });
  }

  private refine({ networks, residuals, batches }: Task & { kind: 'refine' }, index: number): void {
    const { kernels, workspace, images } = this;
    kernels.heap.clear();
    const trainer = new RefinerTrainer(kernels, workspace, images, networks[index]!);
    for (const batch of batches)
      trainer.learnBatch(batch, residuals, new Random(workspace.plan.seed, ~index, batch));
  }

  private solve({ moments, samples, stage, withPrior }: Task & { kind: 'solve' }): TaskResult {
    const { kernels } = this;
    const lambda = this.workspace.plan[stage ? 'ridge' : 'auxiliaryRidge'] * samples;
    const solution: TaskResult = {};
    for (const item of this.items(withPrior ? 2 : 1)) {
      if (item === 0)
        solution.regressor = solveRegressor(
          kernels,
          moments,
          samples,
          lambda,
          stage && { ...this.workspace.plan, plan: stage },
        );
      else solution.prior = priorOf(kernels, moments, lambda);
    }
    return solution;
  }
}
