import { scanTriangle, triangleMap } from '../../image/piecewise-affine.ts';
import { valueAt } from '../../image/texture.ts';
import { instanceOf, type PcaModel } from '../../linalg/pca.ts';
import type { Shape } from '../../shapes/shape.ts';
import { inPatch } from './mesh.ts';
import { DISPLAY_TEXTURE_SIZE, type Mesh } from './model.ts';

/** The mean, then the modes. */
type Rows = readonly (readonly number[])[];

const MID_GREY = 120;
const GREYS_PER_DEVIATION = 62;

function modelOf([mean = [], ...modes]: Rows): PcaModel {
  return { mean: Float32Array.from(mean), modes: modes.map((mode) => Float32Array.from(mode)) };
}

/** Draws the texture for `c` onto the shape for `c`, in a square of `size` pixels. */
export function synthesise(
  view: Mesh & { shape: Rows; portrait: Rows },
  c: readonly number[],
  size: number,
): { greys: Uint8ClampedArray; shape: Shape } {
  const shape = inPatch(instanceOf(modelOf(view.shape), c), size);
  const reference = inPatch(view.reference, DISPLAY_TEXTURE_SIZE);
  const pixels = instanceOf(modelOf(view.portrait), c);
  const texture = { width: DISPLAY_TEXTURE_SIZE, height: DISPLAY_TEXTURE_SIZE, channels: 1, pixels };
  const greys = new Uint8ClampedArray(size * size);
  for (const triangle of view.triangles) {
    const { xx, xy, x, yx, yy, y } = triangleMap(shape, reference, triangle);
    scanTriangle(shape, triangle, { width: size, height: size }, (v, left, right) => {
      for (let u = left; u < right; u++) {
        const level = valueAt(texture, xx * u + xy * v + x, yx * u + yy * v + y, 0);
        greys[v * size + u] = MID_GREY + GREYS_PER_DEVIATION * level;
      }
    });
  }
  return { greys, shape };
}
