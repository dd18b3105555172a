import type { Shape } from '../shapes/shape.ts';
import { coefficientsOf, instanceOf, learnLinearModel, type LinearModel } from './linear-model.ts';

/** An aligned shape and its shape-free texture. */
export interface Appearance {
  shape: Shape;
  texture: Float32Array;
}

export interface AppearanceModel {
  shape: LinearModel;
  texture: LinearModel;
  /** Over the shape's coefficients followed by the texture's: how the two vary together. */
  combined: LinearModel;
}

export type ModeCounts = Record<keyof AppearanceModel, number>;

export function learnAppearanceModel(faces: readonly Appearance[], modes: ModeCounts): AppearanceModel {
  const shapes = faces.map((face) => Float32Array.from(face.shape));
  const textures = faces.map((face) => face.texture);
  const shape = learnLinearModel(shapes, modes.shape);
  const texture = learnLinearModel(textures, modes.texture);
  const joined = faces.map((_, i) =>
    Float32Array.of(...coefficientsOf(shape, shapes[i]!), ...coefficientsOf(texture, textures[i]!)),
  );
  return { shape, texture, combined: learnLinearModel(joined, modes.combined) };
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
