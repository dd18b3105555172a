import { instanceOf, type PcaModel } from '../../linalg/pca.ts';
import type { Shape } from '../../shapes/shape.ts';

/** An aligned shape and its shape-free texture. */
export interface Appearance {
  shape: Shape;
  texture: Float32Array;
}

export interface AppearanceModel {
  shape: PcaModel;
  texture: PcaModel;
  /** Over the shape's coefficients followed by the texture's: how the two vary together. */
  combined: PcaModel;
}

/** `coefficients` are the combined model's. */
export function appearanceOf(model: AppearanceModel, coefficients: number[]): Appearance {
  const joined = [...instanceOf(model.combined, coefficients)];
  const split = model.shape.modes.length;
  return {
    shape: Float64Array.from(instanceOf(model.shape, joined.slice(0, split))),
    texture: instanceOf(model.texture, joined.slice(split)),
  };
}
