import { atMost, type BenchRow } from '../row.ts';
import type { Feature } from './feature.ts';

/** The large input, in small ones. */
export const SCALE = 10;
/** Leaves room for sorting and for noise. */
const TIMES_LINEAR = 1.5;

/** The large input's time over `SCALE` times the small one's. Starting a command takes it below 1. */
export function growth(
  { name, size, unit }: Pick<Feature, 'name' | 'size' | 'unit'>,
  [small = NaN, large = NaN]: readonly number[],
  timeUnit: string,
): BenchRow {
  const title = `${name}, ${size} and ${SCALE * size} ${unit}: ${small.toFixed(2)} and ${large.toFixed(2)} ${timeUnit}`;
  return atMost(title, large / (SCALE * small), 'x linear', TIMES_LINEAR);
}
