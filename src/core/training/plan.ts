import type { BlockNorm } from '../features/descriptor.ts';
import type { StagePlan } from '../sdm/model.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { distance, pointAt, type Shape } from '../shapes/shape.ts';
import type { Disturbance, Preset, StageRecipe } from './presets.ts';

const MAX_CAUTION = 3;

export interface Overrides {
  stages?: number;
  repeats?: number;
  starts?: number;
  ridge?: number;
  norm?: BlockNorm;
  mirror?: boolean;
  pca?: number;
  elm?: number;
}

/** A preset, made definite for one training set. */
export interface TrainingPlan {
  seed: number;
  meanShape: Shape;
  locator: StagePlan[];
  stages: StagePlan[];
  judge: StagePlan;
  repeats: number;
  samplesPerFace: number;
  /** Every second sample is mirrored, if this is given. */
  mirror?: readonly number[];
  ridge: number;
  reach?: number;
  pca?: number;
  disturbance: Disturbance;
}

/** Points spread over the face: each next one is the farthest from those already taken. */
function spreadPoints(mean: Shape, count: number): number[] {
  const all = span(0, mean.length / 2 - 1);
  if (count >= all.length) return all;
  const gaps = all.map((point) => 10 + distance(pointAt(mean, point), { x: 0, y: 0 }));
  const taken: number[] = [];
  while (taken.length < count) {
    const next = gaps.indexOf(Math.max(...gaps));
    taken.push(next);
    for (const point of all)
      gaps[point] = Math.min(gaps[point]!, distance(pointAt(mean, point), pointAt(mean, next)));
  }
  return taken.sort((a, b) => a - b);
}

/** Another K keeps the preset's course from coarse to fine, or for one scale, its first stages. */
function withStageCount(recipes: StageRecipe[], count: number): StageRecipe[] {
  const last = recipes.length - 1;
  const oneScale = recipes[0]!.scale === recipes[last]!.scale;
  return span(0, count - 1).map(
    (stage) =>
      recipes[oneScale ? Math.min(stage, last) : Math.round((stage * last) / Math.max(1, count - 1))]!,
  );
}

export function planTraining(
  preset: Preset,
  overrides: Overrides & { seed: number },
  { scheme, meanShape, faces }: { scheme: Scheme; meanShape: Shape; faces: number },
): TrainingPlan {
  const planned = ({ patches, ...recipe }: StageRecipe): StagePlan => ({
    ...recipe,
    points: spreadPoints(meanShape, patches),
  });
  const mirror = overrides.mirror === false ? undefined : scheme.mirror;
  const sides = mirror ? 2 : 1;
  const affordable = Math.max(1, Math.floor(preset.samples / faces / sides));
  const caution = Math.min(MAX_CAUTION, Math.max(1, Math.sqrt(preset.ampleFaces / faces)));
  return {
    seed: overrides.seed,
    meanShape,
    stages: withStageCount(preset.stages, overrides.stages ?? preset.stages.length).map(
      ({ descriptor, ...recipe }, stage) => ({
        ...planned({ ...recipe, descriptor: { ...descriptor, norm: overrides.norm ?? descriptor.norm } }),
        ...(overrides.elm && { hidden: { units: overrides.elm, seed: overrides.seed + stage } }),
      }),
    ),
    locator: preset.locator.map(planned),
    judge: planned(preset.judge),
    repeats: overrides.repeats ?? preset.repeats,
    samplesPerFace: sides * (overrides.starts ?? Math.min(Math.round(caution * preset.starts), affordable)),
    mirror,
    ridge: overrides.ridge ?? caution * preset.ridge,
    reach: preset.reach,
    pca: overrides.pca,
    disturbance: preset.disturbance,
  };
}
