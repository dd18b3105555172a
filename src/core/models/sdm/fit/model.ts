import type { FeaturePlan } from '../../../features/face-features.ts';
import type { Quantised } from '../../../linalg/quantised.ts';
import type { ModelCard } from '../../../records/model-card.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { Calibration } from './confidence-calibration.ts';
import type { Exemplar } from './residual-gaussian-process.ts';
import type { Placement } from '../../../shapes/placement.ts';
import type { RefinerNetwork } from './refiner.ts';

/** How the canonical image is lined up with the mean shape before a stage. */
export type Alignment = 'none' | 'rotation' | 'similarity';

export interface StagePlan extends FeaturePlan {
  align: Alignment;
}

/** Outputs = R φ + bias. The bias undoes what rounding R to 8 bits did to the mean output. */
export interface RegressorData {
  weights: Quantised;
  bias: Float32Array;
}

/** θ⁻¹ = D + λI, kept as Fᵀ F + floor × I. */
export interface Prior {
  factor: Quantised;
  floor: number;
}

export interface TrainedStage {
  plan: StagePlan;
  regressor: RegressorData;
}

/** Its regressor gives the step in face units: 2p outputs. */
export interface StageData extends TrainedStage {
  /** What adaptation added to R. It is kept apart, as rounding the sum would lose it. */
  personal?: Quantised;
  prior: Prior;
  /** Rows of 2p: a sample of the steps that this stage had to take in training. */
  steps: Float32Array;
}

/** Its regressor scores a finished fit by its error: the whole face, then each point. */
export interface ConfidenceData extends TrainedStage {
  calibration: { face: Calibration; point: Calibration };
  /** Fits whose confidence is `below` this get a second look. Half of them drift less than `drift`. */
  review?: { below: number; drift: number };
}

/** What adaptation added to one SDM. */
export interface PersonalParameters {
  /** For each stage, what is added to R. */
  stages: (Quantised | undefined)[];
  /** Whether the refiner follows the last stage. */
  refines?: boolean;
  memory?: Exemplar[];
}

/** Plain data, which a model file holds and threads pass around. */
export interface SdmModel {
  card: ModelCard;
  /** In face units: centred, upright, with the outer eye corners 1 apart. */
  meanShape: Shape;
  /** m, which weighs the generic training set against a subject's images. */
  samples: number;
  placements: { detected: Placement; supplied: Placement };
  /** Coarse stages that take a box to the face's pose. */
  locator: TrainedStage[];
  stages: StageData[];
  /** The members of its refiner, which about doubles a fit's time, and so runs only if the model `refines`. */
  refiner?: RefinerNetwork[];
  refines?: boolean;
  /** The faces that it was personalised on. */
  memory?: Exemplar[];
  judge: ConfidenceData;
}
