/** How scores are worded, in the same way on the screen, in the terminal and in a report. */
import { formatError, inUnit, unitOf, type ErrorMetric } from '../metrics/error-metrics.ts';
import { normalisingLengthName } from '../metrics/face-error.ts';
import type { PairedErrors, SamplingUnit } from '../metrics/paired.ts';
import type { Scores } from '../metrics/scores.ts';
import { count } from '../wording.ts';

const SAMPLING_UNITS: Record<SamplingUnit, string> = {
  subject: 'subjects',
  sequence: 'sequences',
  stretch: 'segments of the sequence',
  frame: 'frames',
};

export function withUnit(error: number, metric: ErrorMetric, digits = 2): string {
  return formatError(error, metric, digits) + unitOf(metric).suffix;
}

/** A small difference gets a third decimal, so that it does not read as none. */
export function signed(difference: number, metric: ErrorMetric): string {
  const size = Math.abs(difference);
  const text = formatError(size, metric, inUnit(size, metric) < 0.01 ? 3 : 2);
  return Number(text) === 0 ? '0.00' : (difference > 0 ? '+' : '−') + text;
}

export function intervalText(interval: readonly number[] | null, metric: ErrorMetric): string {
  return interval ? interval.map((end) => signed(end, metric)).join(' to ') : 'no interval';
}

export function intervalBasis({ unit, units }: PairedErrors): string {
  if (units < 2) return 'There are too few frames for a confidence interval.';
  return `The 95% confidence interval treats ${count(units)} ${SAMPLING_UNITS[unit]} as independent.`;
}

/** Each abbreviation of a table of scores, with its meaning. */
export function scoreDefinitions({
  normaliser,
  rmseUnit,
  failureThreshold,
}: Scores): [term: string, meaning: string][] {
  const threshold = `${100 * failureThreshold}% of that length`;
  return [
    ['NME', `normalised mean error, as a share of the ${normalisingLengthName(normaliser)}`],
    ['AUC', `area under the cumulative error distribution (CED), up to ${threshold}`],
    ['Failures', `faces with an error above ${threshold}, and faces that were not found`],
    ['RMSE', `root-mean-square error, in ${rmseUnit}`],
  ];
}
