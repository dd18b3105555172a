import type { BlockNorm } from '../../../features/descriptor.ts';
import { farthestPoints } from '../../../shapes/farthest-points.ts';
import { normalisingLength } from '../../../shapes/normalising-length.ts';
import { span, type Scheme } from '../../../shapes/scheme.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { StagePlan } from '../fit/model.ts';
import type { SdmSettings } from '../fit/settings.ts';
import { NETWORK_BATCH } from './patch-network-trainer.ts';
import { SDM_DEFAULTS, type Preset, type StageRecipe } from './presets.ts';

/** A set of fewer faces than this is easily overfitted, so it gets more starts and a larger penalty. */
const AMPLE_FACES = 1600;
const MAX_SCARCITY = 16;
const MAX_EXTRA_STARTS = 3;
const AUXILIARY_RIDGE = 0.003;
/** In face units. */
const FRONTAL_EYE_DISTANCE = 0.95;

/** On fewer faces, a refiner overfits and does no better than the stages. */
export const MIN_REFINER_FACES = 30;
/** The refiner gains nothing from more samples of one face. */
const REFINER_SAMPLES_PER_FACE = 100;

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

/** A preset, resolved for one training set. */
export interface TrainingPlan extends Pick<
  Preset,
  'refitBelow' | 'repeats' | 'ridge' | 'reach' | 'augmentation'
> {
  seed: number;
  settings: SdmSettings;
  meanShape: Shape;
  /** It defines NME's unit, and is absent if the faces are turned so far that their eye corners draw together. */
  scheme?: Scheme;
  locator: StagePlan[];
  stages: StagePlan[];
  refiner: { networks: StagePlan[]; batches: number };
  confidence: StagePlan;
  samplesPerFace: number;
  /** Every second sample is mirrored, if this is given. */
  mirror?: readonly number[];
  /** The ridge of the locator and the confidence estimator. */
  auxiliaryRidge: number;
  pca?: number;
}

/** Resamples the preset's schedule from coarse to fine. A preset of one scale keeps its first stages. */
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
    points: farthestPoints(meanShape, patches),
  });
  const mirror = overrides.mirror === false ? undefined : scheme.mirror;
  const sides = mirror ? 2 : 1;
  const affordable = Math.max(1, Math.floor(preset.samples / faces / sides));
  const scarcity = Math.min(MAX_SCARCITY, Math.max(1, AMPLE_FACES / faces));
  const ridgeFactor = preset.isTuned ? scarcity : 1;
  const starts = Math.round(preset.starts * Math.min(MAX_EXTRA_STARTS, Math.sqrt(ridgeFactor)));
  return {
    seed: overrides.seed,
    settings: structuredClone(SDM_DEFAULTS),
    meanShape,
    scheme: normalisingLength(meanShape, scheme) > FRONTAL_EYE_DISTANCE ? scheme : undefined,
    stages: withStageCount(preset.stages, overrides.stages ?? preset.stages.length).map(
      ({ descriptor, ...recipe }, stage) => ({
        ...planned({ ...recipe, descriptor: { ...descriptor, norm: overrides.norm ?? descriptor.norm } }),
        ...(overrides.elm && { hidden: { units: overrides.elm, seed: overrides.seed + stage } }),
      }),
    ),
    locator: preset.locator.map(planned),
    refiner: {
      networks: faces < MIN_REFINER_FACES ? [] : preset.refiner.networks.map(planned),
      batches: Math.ceil(Math.min(preset.refiner.samples, REFINER_SAMPLES_PER_FACE * faces) / NETWORK_BATCH),
    },
    confidence: planned(preset.confidence),
    refitBelow: preset.refitBelow,
    repeats: overrides.repeats ?? preset.repeats,
    samplesPerFace: sides * (overrides.starts ?? Math.min(starts, affordable)),
    mirror,
    ridge: overrides.ridge ?? ridgeFactor * preset.ridge,
    auxiliaryRidge: AUXILIARY_RIDGE * scarcity,
    reach: preset.reach,
    pca: overrides.pca,
    augmentation: preset.augmentation,
  };
}
