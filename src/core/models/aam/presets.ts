import { IDENTITY, similarity } from '../../shapes/affine.ts';
import type { AamSettings, TexturePlan } from './model.ts';

export interface LevelPlan extends TexturePlan {
  shapeModes: number;
  textureModes: number;
  /** How far training displaces the pose, at most, as a standard deviation in view units. */
  shift: number;
  /** How much of the way to the mean appearance training displaces c, at most. */
  spread: number;
}

export interface AamPreset {
  levels: LevelPlan[];
  /**
   * Without a ridge, R = (JᵀJ)⁻¹Jᵀ. With one, R is the ridge regression of δp on r, with this penalty for each
   * sample. That weights r by its inverse covariance, so that what varies between people counts less.
   */
  ridge?: number;
}

/** A side view needs this many faces in its outermost pose class. */
export const MIN_PROFILES = 20;

/** New models store a copy of these, so tuning them changes no model that is already trained. */
export const AAM_DEFAULTS: AamSettings = {
  stepSizes: [1, 0.5, 0.25],
  maxIterations: { regressed: 3, published: 12 },
  minImprovement: 0.01,
  modeLimit: 3.5,
  boxStarts: [IDENTITY, similarity(1.25, 0, { x: 0, y: -0.15 }), similarity(0.8, 0)],
  minSideYaw: 20,
  confidence: { midpoint: 0.5, steepness: 10, priorWeight: 0.7 },
};

const LEVELS = [
  { size: 24, shapeModes: 6, textureModes: 8, shift: 0.14, spread: 1 },
  { size: 40, shapeModes: 12, textureModes: 20, shift: 0.06, spread: 0.9 },
  { size: 56, shapeModes: 24, textureModes: 40, shift: 0.03, spread: 0.7 },
];

export const aamPresets: Record<string, AamPreset> = {
  aam: { levels: LEVELS.map((level) => ({ ...level, edges: true })), ridge: 0.003 },
  'aam-paper': {
    levels: LEVELS.map((level) => ({
      ...level,
      size: 2 * level.size,
      shapeModes: level.shapeModes / 2,
      shift: level.shift / 2,
      edges: false,
    })),
  },
};
