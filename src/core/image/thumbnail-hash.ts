import { clamp, mean } from '../numbers.ts';
import type { GreyImage } from '../records/frame.ts';

const SIDE = 16;
export const THUMBNAIL_CELLS = SIDE * SIDE;

/** Cells are quantised in this many steps for each standard deviation. */
const STEPS_PER_DEVIATION = 24;
/** Resizing and hard compression move no cell further. A smile or a slight turn moves some by twice as much. */
const TOLERANCE = 6;
/** In grey levels. */
const BLANK_DEVIATION = 1;

/** Averages `line` over equal parts, sharing out the values that straddle two. */
function partMeans(line: Uint8Array | Float64Array, parts: number): Float64Array {
  const means = new Float64Array(parts);
  let whole = 0;
  let at = 0;
  let before = 0;
  for (let part = 0; part < parts; part++) {
    const end = ((part + 1) * line.length) / parts;
    for (const last = Math.floor(end); at < last; at++) whole += line[at]!;
    const upToEnd = end > at ? whole + (end - at) * line[at]! : whole;
    means[part] = ((upToEnd - before) * parts) / line.length;
    before = upToEnd;
  }
  return means;
}

/** The mean grey level of each cell of a square grid laid over the picture, column by column. */
export function cellMeans({ width, height, pixels }: GreyImage, side: number): Float64Array[] {
  const columns = Array.from({ length: side }, () => new Float64Array(height));
  for (let y = 0; y < height; y++) {
    const means = partMeans(pixels.subarray(y * width, (y + 1) * width), side);
    for (let x = 0; x < side; x++) columns[x]![y] = means[x]!;
  }
  return columns.map((column) => partMeans(column, side));
}

/** Reduces a picture to 16 x 16 cells of standard brightness and contrast. Gives null if it is blank. */
export function thumbnailHash(image: GreyImage): Int8Array | null {
  const cells = cellMeans(image, SIDE).flatMap((column) => [...column]);
  const average = mean(cells);
  const deviation = Math.sqrt(mean(cells.map((cell) => (cell - average) ** 2)));
  if (deviation < BLANK_DEVIATION) return null;
  return Int8Array.from(cells, (cell) =>
    clamp(Math.round((STEPS_PER_DEVIATION * (cell - average)) / deviation), -127, 127),
  );
}

/** Copies of one picture agree in every cell. Two photos of one session differ where the face has moved. */
export function thumbnailHashesMatch(a: Int8Array, b: Int8Array): boolean {
  for (let cell = 0; cell < THUMBNAIL_CELLS; cell++)
    if (Math.abs(a[cell]! - b[cell]!) > TOLERANCE) return false;
  return true;
}
