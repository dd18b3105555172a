import { InputError } from '../../core/errors.ts';
import { bu3dfe83 } from '../../core/shapes/database-schemes.ts';
import { boundingBox, type Box, type Shape } from '../../core/shapes/shape.ts';
import type { Raster } from '../media/raster.ts';
import { parseNumberRows } from './number-rows.ts';

/** Leaves room for the noise of a lossy copy. */
const BLACK = 12;
/** In the mesh's millimetres; the two files may round differently. */
const SAME_PLACE = 0.1;

/** Rows of a vertex's index, x, y and z. */
export function parseBnd(text: string): number[][] {
  const rows = parseNumberRows(text, 4);
  if (rows.length !== bu3dfe83.pointCount) throw new InputError(`It has ${rows.length} points, not 83.`);
  return rows;
}

/** Yellow of any brightness. No skin has so little blue with red and green alike. */
function isBorder(red: number, green: number, blue: number): boolean {
  return blue < 0.4 * Math.min(red, green) && Math.abs(red - green) < 0.15 * red;
}

/** The outer edges of what is neither the black ground nor its yellow border. */
export function renderedBox({ width, height, channels, pixels }: Raster): Box {
  if (channels !== 3) throw new InputError('It is grey, so its border cannot be told from the face.');
  const isFace = (x: number, y: number): boolean => {
    const at = 3 * (y * width + x);
    const red = pixels[at]!;
    const green = pixels[at + 1]!;
    const blue = pixels[at + 2]!;
    return Math.max(red, green, blue) > BLACK && !isBorder(red, green, blue);
  };
  const outline: number[] = [];
  for (let y = 0; y < height; y++) {
    let left = 0;
    while (left < width && !isFace(left, y)) left++;
    if (left === width) continue;
    let right = width - 1;
    while (!isFace(right, y)) right--;
    outline.push(left - 0.5, y - 0.5, right + 0.5, y + 0.5);
  }
  if (outline.length === 0) throw new InputError('It is all black.');
  return boundingBox(Float64Array.from(outline));
}

/** The database gives no pixel positions. Its picture shows the mesh from the front, filling `rendered`. */
export function placeOnPicture(bnd: number[][], vertices: Float64Array, rendered: Box): Shape {
  const mesh = boundingBox(vertices.filter((_, i) => i % 3 !== 2));
  if (!(mesh.width > 0 && mesh.height > 0)) throw new InputError('Its mesh is flat.');
  return Float64Array.from(
    bnd.flatMap(([, x = NaN, y = NaN], point) => {
      const across = x - mesh.x;
      const up = y - mesh.y;
      if (Math.min(across, up, mesh.width - across, mesh.height - up) < -SAME_PLACE) {
        throw new InputError(`Point ${point} lies off the mesh, so the two files are not of one scan.`);
      }
      return [
        rendered.x + (rendered.width * across) / mesh.width,
        rendered.y + rendered.height * (1 - up / mesh.height),
      ];
    }),
  );
}
