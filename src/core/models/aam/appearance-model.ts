import { coefficientsOf, instanceOf, fitPca, type PcaModel } from '../../linalg/pca.ts';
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

type ModeCounts = Record<keyof AppearanceModel, number>;

export function trainAppearanceModel(faces: readonly Appearance[], modes: ModeCounts): AppearanceModel {
  const shapes = faces.map((face) => Float32Array.from(face.shape));
  const textures = faces.map((face) => face.texture);
  const shape = fitPca(shapes, modes.shape);
  const texture = fitPca(textures, modes.texture);
  const joined = faces.map((_, i) =>
    Float32Array.of(...coefficientsOf(shape, shapes[i]!), ...coefficientsOf(texture, textures[i]!)),
  );
  return { shape, texture, combined: fitPca(joined, modes.combined) };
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
