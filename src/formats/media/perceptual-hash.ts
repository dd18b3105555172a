import { cellMeans } from '../../core/image/thumbnail-hash.ts';
import { dot } from '../../core/linalg/dot.ts';
import type { GreyImage } from '../../core/records/frame.ts';

const GRID = 32;
const FREQUENCIES = 8;

/** The constant term is left out, since it mostly reflects the light and backdrop, which studio shots share. */
const COSINES = Array.from({ length: FREQUENCIES }, (_, k) =>
  Float64Array.from({ length: GRID }, (_, i) => Math.cos((Math.PI * (k + 1) * (i + 0.5)) / GRID)),
);

function harmonics(cells: ArrayLike<number>): number[] {
  return COSINES.map((cosine) => dot(cosine, cells));
}

/** Sets one bit for each of the 8 x 8 low frequencies of the cosine transform that is above their median. */
export function perceptualHash(image: GreyImage): bigint {
  const down = cellMeans(image, GRID).map(harmonics);
  const across = COSINES.map((_, k) => harmonics(down.map((values) => values[k]!)));
  const spectrum = COSINES.flatMap((_, k) => across.map((values) => values[k]!));
  const median = spectrum.toSorted((a, b) => a - b)[spectrum.length / 2 - 1]!;
  return spectrum.reduce((hash, value) => (hash << 1n) | BigInt(value > median), 0n);
}
