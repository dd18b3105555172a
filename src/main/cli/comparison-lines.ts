import { footnotes } from '../../core/experiment/report.ts';
import type { Estimate } from '../../core/metrics/interval.ts';
import { measures, measureTitle, unitOf, type Measure } from '../../core/metrics/measures.ts';
import type { PairedErrors } from '../../core/metrics/paired.ts';
import type { Comparison } from '../library/compare.ts';
import type { GroupRow } from '../library/comparison/breakdown.ts';
import type { Contender } from '../library/comparison/contest.ts';
import { percent, plural, table } from './output.ts';
import { scoreLines } from './score-lines.ts';

function shortName({ run, name }: Contender): string {
  return run ? `run ${run.id}` : name;
}

function figure(value: number, measure: Measure, signed = false): string {
  return (signed && value > 0 ? '+' : '') + (value * unitOf(measure).factor).toFixed(signed ? 3 : 2);
}

function differenceText(estimate: Estimate | undefined, measure: Measure): string {
  if (!estimate) return '-';
  const ends = estimate.interval?.map((end) => figure(end, measure, true));
  return figure(estimate.mean, measure, true) + (ends ? ` [${ends.join(', ')}]` : '');
}

function differenceCells(
  runs: Contender[],
  measure: Measure,
  { differences }: PairedErrors,
): Record<string, string> {
  const headed = (run: Contender, i: number): [string, string] => [
    `${shortName(run)} - ${shortName(runs[0]!)} [95 % interval]`,
    differenceText(differences[i], measure),
  ];
  return Object.fromEntries(runs.slice(1).map(headed));
}

function pairedLines({ runs, paired }: Comparison): string[] {
  if (runs.length < 2) return [];
  const rows = measures
    .filter((measure) => paired[measure].paired > 0)
    .map((measure) => ({
      'paired difference': measureTitle(measure),
      ...differenceCells(runs, measure, paired[measure]),
      faces: paired[measure].paired,
    }));
  const { leftOut, unit, units } = paired.nme;
  const basis =
    units > 1 ? `Intervals take each ${unit} as independent (${units} in all).` : 'Too few for an interval.';
  return [
    '',
    ...table(rows, 'No face was found by every run.'),
    '',
    `Paired on the faces that every run found, which leaves out ${plural(leftOut, 'face')}. ${basis}`,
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
  measure: Measure,
  rows: GroupRow[],
): string[] {
  const cells = rows.map((row) => ({
    [`by ${by}`]: row.name,
    faces: row.faces,
    'left out': row.leftOut,
    ...Object.fromEntries(
      runs.flatMap((run, i) => [
        [`${shortName(run)} mean`, row.paired ? figure(row.means[i]!, measure) : '-'],
        [`${shortName(run)} failures`, percent(row.failureRates[i]!)],
      ]),
    ),
    ...differenceCells(runs, measure, row),
  }));
  return ['', `${measureTitle(measure)}:`, ...table(cells, '')];
}
