import { readSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { bu3dfe83 } from '../../core/shapes/database-schemes.ts';
import type { Box, Shape } from '../../core/shapes/shape.ts';
import { storedBgr } from '../media/bmp.ts';
import type { Size } from '../media/raster.ts';
import { withFile } from '../text.ts';
import { parseNumberRows } from './number-rows.ts';

/** This allows for the noise of a lossy copy. It is all ones in binary, so the channels can be tested together. */
const BLACK = 15;
/** The tolerance is in the mesh's millimetres, since the two files may round differently. */
const SAME_PLACE = 0.1;

/** The database's pictures are under 1 MB. */
const fileStart = Buffer.allocUnsafeSlow(2 ** 20);

/** Three bytes a pixel, with red at `redAt` and blue at the other end. */
interface ColourRows extends Size {
  bytes: Uint8Array;
  redAt: 0 | 2;
  rowStart: (y: number) => number;
}

/** Reads rows of a vertex's index, x, y and z. */
export function parseBnd(text: string): number[][] {
  const rows = parseNumberRows(text, 4);
  if (rows.length !== bu3dfe83.pointCount) throw new InputError(`It has ${rows.length} points, not 83.`);
  return rows;
}

/** The border is yellow of any brightness. No skin has so little blue with red and green alike. */
function isBorder(red: number, green: number, blue: number): boolean {
  return blue < 0.4 * Math.min(red, green) && Math.abs(red - green) < 0.15 * red;
}

/** Finds the first column, from `from` up to but not including `to`, where row `y` shows the face, or else `to`. */
function firstFace({ bytes, redAt, rowStart }: ColourRows, y: number, from: number, to: number): number {
  const step = Math.sign(to - from);
  for (let x = from, at = rowStart(y) + 3 * from; x !== to; x += step, at += 3 * step) {
    const red = bytes[at + redAt]!;
    const green = bytes[at + 1]!;
    const blue = bytes[at + 2 - redAt]!;
    if ((red | green | blue) > BLACK && !isBorder(red, green, blue)) return x;
  }
  return to;
}

/** Finds the box around all that is neither the black background nor its yellow border. */
function renderedBox(rows: ColourRows): Box {
  const { width, height } = rows;
  let [left, right, top, bottom] = [width, -1, 0, height - 1];
  while (top < height && firstFace(rows, top, 0, width) === width) top++;
  if (top === height) throw new InputError('It is all black.');
  while (firstFace(rows, bottom, 0, width) === width) bottom--;
  for (let y = top; y <= bottom; y++) {
    left = firstFace(rows, y, 0, left);
    right = firstFace(rows, y, width - 1, right);
  }
  return { x: left - 0.5, y: top - 0.5, width: right - left + 1, height: bottom - top + 1 };
}

/** The database's own bitmaps are looked at as they are stored; decoding them would take most of an import. */
export async function readRenderedBox(path: string): Promise<Box> {
  const bytes = fileStart.subarray(
    0,
    withFile(path, (descriptor) => readSync(descriptor, fileStart)),
  );
  const stored = storedBgr(bytes);
  if (stored) return renderedBox({ ...stored, bytes, redAt: 2 });
  const { readRaster } = await import('../media/read-media.ts');
  const { width, height, channels, pixels } = await readRaster({ path });
  if (channels !== 3) throw new InputError('It is grey, so its border cannot be told from the face.');
  return renderedBox({ width, height, bytes: pixels, redAt: 0, rowStart: (y) => 3 * width * y });
}

/** The database gives no pixel positions. Its picture shows the mesh from the front, filling `rendered`. */
export function placeOnPicture(bnd: number[][], mesh: Box, rendered: Box): Shape {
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
