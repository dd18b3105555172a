import type { ViolaJones } from '../../../detection/viola-jones.ts';
import { descriptorBlocks } from '../../../features/descriptor.ts';
import { featureCount, type FeaturePlan } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { rowOf, zeroMatrix, type Matrix } from '../../../linalg/matrix.ts';
import {
  fillGroup,
  SAMPLE_GROUP,
  stripCount,
  sumStrip,
  type Moments,
  type NormalEquations,
} from '../../../linalg/normal-equations.ts';
import { quantise } from '../../../linalg/quantised.ts';
import { solveGeneralisedRidge, solveRidge, solveRidgeOnComponents } from '../../../linalg/ridge.ts';
import { lowRankOf, operatorOf } from '../../../linalg/subspace.ts';
import { FAILURE_NME } from '../../../metrics/scores.ts';
import { Random } from '../../../random.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import type { FaceLoader } from '../../interface/training.ts';
import type { StagePlan } from '../fit/model.ts';
import { compressRegressor, Regressor } from '../fit/regressor.ts';
import type { ScoredTrial } from './calibration.ts';
import { detectLabelled } from './face-crop.ts';
import { FitSimulator } from './fit-simulator.ts';
import { ImageCache } from './image-cache.ts';
import { passDescriber, type Describer } from './passes.ts';
import { RefinerTrainer } from './refiner-trainer.ts';
import { labelOf, type Workspace } from './samples.ts';
import type { Task, TaskResult } from './tasks.ts';

/** The share of λ for a point's own patch, and for the features that belong to no patch. */
const NEAREST = 0.2;

/**
 * Ridge penalties (2p × n) that grow with the distance from a patch to the point that it would move. They reach
 * λ at about `reach` canonical pixels, so coarse stages use the whole face and fine ones only nearby patches.
 */
function localPenalties(
  kernels: Kernels,
  plan: FeaturePlan,
  mean: Shape,
  lambda: number,
  reach: number,
): Matrix {
  const penalties = zeroMatrix(kernels, mean.length, featureCount(plan, pointCount(mean)));
  for (let output = 0; output < mean.length; output++) {
    const row = rowOf(kernels, penalties, output).fill(NEAREST * lambda);
    let start = 0;
    for (const length of descriptorBlocks(plan.descriptor)) {
      for (const patch of plan.points) {
        const gap = (plan.scale * distance(pointAt(mean, output >> 1), pointAt(mean, patch))) / reach;
        row.fill(lambda * (NEAREST + gap ** 2), start, (start += length));
      }
    }
  }
  return penalties;
}

/** The rank at which a model keeps each stage's D, for adaptation. */
const PRIOR_RANK = 96;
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
      using _ = kernels.heap.scope();
      if (item === 0) {
        const exact = stage ? this.solveStage(stage, moments, lambda) : solveRidge(kernels, moments, lambda);
        // The last feature is the constant 1, so D's last row is the features' sum.
        const meanFeatures = rowOf(kernels, moments.d, moments.d.rows - 1).map((sum) => sum / samples);
        solution.regressor = compressRegressor(kernels, exact, meanFeatures);
      } else {
        const { factor, rest } = lowRankOf(kernels, operatorOf(kernels, moments.d), PRIOR_RANK);
        solution.prior = { factor: quantise(kernels, factor), floor: rest + lambda };
      }
    }
    return solution;
  }

  private solveStage(stage: StagePlan, moments: Moments, lambda: number): Matrix {
    const { kernels } = this;
    const { pca, reach, meanShape } = this.workspace.plan;
    if (pca) return solveRidgeOnComponents(kernels, moments, lambda, pca);
    if (!reach) return solveRidge(kernels, moments, lambda);
    return solveGeneralisedRidge(kernels, moments, localPenalties(kernels, stage, meanShape, lambda, reach));
  }
}
