import type { Estimate } from '../../../core/metrics/confidence-interval.ts';
import {
  errorMetrics,
  metricTitle,
  formatError,
  type ErrorMetric,
} from '../../../core/metrics/error-metrics.ts';
import type { PairedErrors } from '../../../core/metrics/paired.ts';
import { footnotes } from '../../../core/report/report.ts';
import { intervalBasis } from '../../../core/report/score-text.ts';
import { plural } from '../../../core/wording.ts';
import { percent, table } from '../../cli/output.ts';
import { scoreLines } from '../../cli/score-lines.ts';
import type { GroupRow } from './breakdown.ts';
import type { PredictionSource } from './comparison-spec.ts';
import type { Comparison } from './service.ts';

function shortName({ run, name }: PredictionSource): string {
  return run ? `run ${run.id}` : name;
}

function differenceText(estimate: Estimate | undefined, metric: ErrorMetric): string {
  if (!estimate) return '-';
  const signed = (value: number): string => (value > 0 ? '+' : '') + formatError(value, metric, 3);
  return signed(estimate.mean) + (estimate.interval ? ` [${estimate.interval.map(signed).join(', ')}]` : '');
}

function differenceCells(
  runs: PredictionSource[],
  metric: ErrorMetric,
  { differences }: PairedErrors,
): Record<string, string> {
  const headed = (run: PredictionSource, i: number): [string, string] => [
    `${shortName(run)} - ${shortName(runs[0]!)} [95 % interval]`,
    differenceText(differences[i], metric),
  ];
  return Object.fromEntries(runs.slice(1).map(headed));
}

function pairedLines({ runs, paired }: Comparison): string[] {
  if (runs.length < 2) return [];
  const rows = errorMetrics
    .filter((metric) => paired[metric].paired > 0)
    .map((metric) => ({
      'paired difference': metricTitle(metric),
      ...differenceCells(runs, metric, paired[metric]),
      faces: paired[metric].paired,
    }));
  return [
    '',
    ...table(rows, 'No face was found by every run.'),
    '',
    `Paired on the faces that every run found, which leaves out ${plural(paired.nme.leftOut, 'face')}. ${intervalBasis(paired.nme)}`,
  ];
}

export function comparisonLines(comparison: Comparison): string[] {
  const { runs, frameIds, referenceName, filter, warnings, notes } = comparison;
  const people = !runs[0]!.run;
  return [
    ...scoreLines(
      people ? `against ${referenceName}` : 'run',
      runs.map(({ run, name, scores }) => ({ name: run ? `${run.id} ${name}` : name, scores })),
    ),
    `Frames: ${frameIds.length} scored.`,
    ...footnotes({ filter, notes: [...warnings, ...notes] }),
    ...pairedLines(comparison),
  ];
}

export function breakdownLines(
  { runs }: Comparison,
  by: string,
  metric: ErrorMetric,
  rows: GroupRow[],
): string[] {
  const cells = rows.map((row) => ({
    [`by ${by}`]: row.name,
    faces: row.faces,
    'left out': row.leftOut,
    ...Object.fromEntries(
      runs.flatMap((run, i) => [
        [`${shortName(run)} mean`, row.paired ? formatError(row.means[i]!, metric) : '-'],
        [`${shortName(run)} failures`, percent(row.failureRates[i]!)],
      ]),
    ),
    ...differenceCells(runs, metric, row),
  }));
  return ['', `${metricTitle(metric)}:`, ...table(cells)];
}
