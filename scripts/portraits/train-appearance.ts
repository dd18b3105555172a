import { scanTriangle, triangleMap } from '../../src/core/image/piecewise-affine.ts';
import { valueAt, type Picture, type TextureFrame } from '../../src/core/image/texture.ts';
import { coefficientsOf, fitPca } from '../../src/core/linalg/pca.ts';
import type { Appearance, AppearanceModel } from '../../src/core/models/aam/appearance-model.ts';
import type { Shape } from '../../src/core/shapes/shape.ts';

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

/** What `picture` shows under `shape`, warped into the frame. */
export function sampleTexture(frame: TextureFrame, picture: Picture, shape: Shape): Float32Array {
  const texture: number[] = [];
  for (const triangle of frame.triangles) {
    const map = triangleMap(frame.reference, shape, triangle);
    scanTriangle(frame.reference, triangle, frame, (y, left, right) => {
      for (let x = left; x < right; x++) {
        const u = map.xx * x + map.xy * y + map.x;
        const v = map.yx * x + map.yy * y + map.y;
        for (let channel = 0; channel < picture.channels; channel++)
          texture.push(valueAt(picture, u, v, channel));
      }
    });
  }
  return Float32Array.from(texture);
}
