import type { View } from '../features/face-features.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Random } from '../random.ts';
import { Evidence } from '../sdm/judge.ts';
import type { JudgeData, TrainedStage } from '../sdm/model.ts';
import { Stage, startAt, type Fit } from '../sdm/stage.ts';
import { scaleOf, transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { distance, pointAt, pointCount, type Shape } from '../shapes/shape.ts';
import { calibrate, type Outcome } from './calibration.ts';
import { Decoys } from './decoys.ts';
import type { Pictures } from './pictures.ts';
import type { TrainingPlan } from './plan.ts';
import { drawSample, drawStart, randomSimilarity, type TrainingSet } from './samples.ts';

/** What the judge has to tell apart, each as often as it is listed. A nudged fit is moved after it has ended. */
const KINDS = ['usual', 'usual', 'spoilt', 'spoilt', 'lost', 'lost', 'nudged', 'decoy', 'decoy'] as const;
const LOST_SPREAD = 0.3;
const WIDEST_NUDGE = 0.1;

export interface Fitter {
  locator: TrainedStage[];
  stages: TrainedStage[];
}

export interface Trial {
  kind: (typeof KINDS)[number];
  /** Overwritten by the next trial. */
  evidence: Int8Array;
  errors: number[];
}

/** The mean error, then each point's, over the label's eye distance or, failing that, in its face units. */
export function errorsOf(shape: Shape, label: Shape, { meanShape, eyes }: TrainingPlan): number[] {
  const size = scaleOf(fitSimilarity(meanShape, label));
  // A stray profile's eye corners may coincide.
  const unit = eyes ? Math.max(size / 2, distance(pointAt(label, eyes[0]), pointAt(label, eyes[1]))) : size;
  const errors = [0];
  for (let i = 0; i < shape.length; i += 2) {
    const error = Math.sqrt((shape[i]! - label[i]!) ** 2 + (shape[i + 1]! - label[i + 1]!) ** 2) / unit;
    errors.push(error);
    errors[0]! += error / pointCount(shape);
  }
  return errors;
}

/** Finished fits, good and bad, whose errors are known. */
export class Trials {
  private readonly plan: TrainingPlan;
  private readonly set: TrainingSet;
  private readonly pictures: Pictures;
  private readonly locator: Stage[];
  private readonly stages: Stage[];
  private readonly evidence: Evidence;
  private readonly decoys: Decoys;

  constructor(kernels: Kernels, plan: TrainingPlan, set: TrainingSet, pictures: Pictures, fitter: Fitter) {
    this.plan = plan;
    this.set = set;
    this.pictures = pictures;
    this.locator = fitter.locator.map((stage) => new Stage(kernels, stage, plan.meanShape));
    this.stages = fitter.stages.map((stage) => new Stage(kernels, stage, plan.meanShape));
    this.evidence = new Evidence(kernels, plan.judge, this.locator, plan.meanShape);
    this.decoys = new Decoys(kernels);
  }

  /** On sample number `index`. */
  run(index: number): Trial {
    const { plan, set } = this;
    const { disturbance } = plan;
    const kind = KINDS[new Random(~plan.seed, index).below(KINDS.length)]!;
    const spoilt = kind === 'usual' ? disturbance.spoilt : kind === 'spoilt' ? 1 : 0.3;
    const sample = drawSample(plan, set, { ...disturbance, spoilt }, index, this.pictures);
    const { random } = sample;
    const view = kind === 'decoy' ? this.decoys.draw(sample.view, random) : sample.view;
    const fit =
      kind === 'lost' || kind === 'decoy' ? this.strayStart(view, random) : drawStart(plan, set, sample);
    for (const stage of this.stages) stage.advance(view, fit);
    if (kind === 'nudged') {
      const spread = WIDEST_NUDGE * random.unit();
      transformShape(randomSimilarity(random, spread, spread, spread), fit.shape, fit.shape);
    }
    const errors = errorsOf(fit.shape, sample.label, plan);
    return {
      kind,
      evidence: this.evidence.gather(view, fit.shape),
      errors: kind === 'decoy' ? errors.fill(Infinity) : errors,
    };
  }

  /** Half go through the locator, which finds the most face-like spot, as it does after a false detection. */
  private strayStart(view: View, random: Random): Fit {
    const { meanShape } = this.plan;
    const fit = startAt(randomSimilarity(random, LOST_SPREAD, LOST_SPREAD, LOST_SPREAD), meanShape);
    if (random.unit() < 0.5) return fit;
    for (const stage of this.locator) stage.advance(view, fit);
    return startAt(fitSimilarity(meanShape, fit.shape), meanShape);
  }
}

/** A trial with the judge's scores, in the order of its errors. */
export interface ScoredTrial extends Pick<Trial, 'kind' | 'errors'> {
  index: number;
  scores: number[];
}

export function calibrateOn(trials: readonly ScoredTrial[], faces: number): JudgeData['calibration'] {
  // Threads take trials in any order, and the order of a sum shows in its last digits.
  const rows = trials
    .toSorted((a, b) => a.index - b.index)
    .map(({ kind, errors, scores }) =>
      scores.map((score, i): Outcome => ({
        score,
        error: errors[i]!,
        isFair: kind === 'usual' || kind === 'spoilt',
      })),
    );
  return {
    face: calibrate(
      rows.map(([face]) => face!),
      faces,
    ),
    point: calibrate(
      rows.flatMap((row) => row.slice(1)),
      faces,
    ),
  };
}
