import { InputError } from '../../core/errors.ts';
import { quoted } from '../text.ts';

export const MAX_MESH_BYTES = 128 * 2 ** 20;

export function meshNumber(text: string | undefined): number {
  const value = text ? Number(text) : NaN;
  if (!Number.isFinite(value)) throw new InputError(`${quoted(text ?? '')} stands where a number should.`);
  return value;
}

/** Splits polygons, each ended by -1, into fans of triangles over `count` points. */
export function triangulate(polygons: ArrayLike<number>, count: number): Uint32Array {
  const triangles = new Uint32Array(3 * polygons.length);
  let filled = 0;
  let first = -1;
  let previous = -1;
  for (let at = 0; at < polygons.length; at++) {
    const index = polygons[at]!;
    if (!Number.isInteger(index) || index < -1 || index >= count) {
      throw new InputError(`A face refers to a point that is not among its ${count}.`);
    }
    if (index >= 0 && previous >= 0) {
      triangles[filled++] = first;
      triangles[filled++] = previous;
      triangles[filled++] = index;
    }
    if (index < 0 || first < 0) {
      first = index;
      previous = -1;
    } else previous = index;
  }
  return triangles.slice(0, filled);
}
