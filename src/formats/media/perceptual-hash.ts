import { dot } from '../../core/linalg/dot.ts';
import type { GreyImage } from '../../core/records/frame.ts';

const GRID = 32;
const FREQUENCIES = 8;

/** The constant term is left out: it mostly tells of the light and backdrop, alike in all studio shots. */
const COSINES = Array.from({ length: FREQUENCIES }, (_, k) =>
  Float64Array.from({ length: GRID }, (_, i) => Math.cos((Math.PI * (k + 1) * (i + 0.5)) / GRID)),
);

/** Sums `line` over GRID equal parts, sharing out the values that straddle two. */
function cellSums(line: Uint8Array | Float64Array, sums: Float64Array): Float64Array {
  let whole = 0;
  let at = 0;
  let before = 0;
  for (let cell = 0; cell < GRID; cell++) {
    const end = ((cell + 1) * line.length) / GRID;
    for (const last = Math.floor(end); at < last; at++) whole += line[at]!;
    const upToEnd = end > at ? whole + (end - at) * line[at]! : whole;
    sums[cell] = upToEnd - before;
    before = upToEnd;
  }
  return sums;
}

function harmonics(cells: ArrayLike<number>): number[] {
  return COSINES.map((cosine) => dot(cosine, cells));
}

/** One bit for each of 8 x 8 low frequencies of the picture's cosine transform: is it above their median? */
export function perceptualHash({ width, height, pixels }: GreyImage): bigint {
  const sums = new Float64Array(GRID);
  const columns = Array.from(sums, () => new Float64Array(height));
  for (let y = 0; y < height; y++) {
    cellSums(pixels.subarray(y * width, (y + 1) * width), sums);
    for (let cell = 0; cell < GRID; cell++) columns[cell]![y] = sums[cell]!;
  }
  const down = columns.map((column) => harmonics(cellSums(column, sums)));
  const across = COSINES.map((_, k) => harmonics(down.map((values) => values[k]!)));
  const spectrum = COSINES.flatMap((_, k) => across.map((values) => values[k]!));
  const median = spectrum.toSorted((a, b) => a - b)[spectrum.length / 2 - 1]!;
  return spectrum.reduce((hash, value) => (hash << 1n) | BigInt(value > median), 0n);
}
