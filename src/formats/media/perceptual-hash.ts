import type { GreyImage } from '../../core/records/frame.ts';

const GRID = 32;
const FREQUENCIES = 8;

/** The constant term is left out: it mostly tells of the light and backdrop, alike in all studio shots. */
const COSINES = Array.from({ length: FREQUENCIES }, (_, k) =>
  Float64Array.from({ length: GRID }, (_, i) => Math.cos((Math.PI * (k + 1) * (i + 0.5)) / GRID)),
);

/** Sums `line` over GRID equal parts, sharing out the values that straddle two. */
function cellSums(line: Uint8Array | Float64Array): Float64Array {
  const sums = new Float64Array(GRID);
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

function harmonics(cells: Float64Array): number[] {
  return COSINES.map((cosine) => cells.reduce((sum, value, i) => sum + value * cosine[i]!, 0));
}

/** One bit for each of 8 x 8 low frequencies of the picture's cosine transform: is it above their median? */
export function perceptualHash({ width, height, pixels }: GreyImage): bigint {
  const columns = COSINES.map(() => new Float64Array(height));
  for (let y = 0; y < height; y++) {
    harmonics(cellSums(pixels.subarray(y * width, (y + 1) * width))).forEach((value, k) => {
      columns[k]![y] = value;
    });
  }
  const spectrum = columns.flatMap((column) => harmonics(cellSums(column)));
  const median = spectrum.toSorted((a, b) => a - b)[spectrum.length / 2 - 1]!;
  return spectrum.reduce((hash, value) => (hash << 1n) | BigInt(value > median), 0n);
}
