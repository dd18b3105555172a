import { Table } from '@mantine/core';
import type { ReactElement } from 'react';
import { METRIC_NAMES, pointGroups, type ErrorMetric } from '../../core/metrics/error-metrics.ts';
import { failureThreshold, metricScores } from '../../core/metrics/scores.ts';
import { intervalText, signed, withUnit } from '../../core/report/score-text.ts';
import { count, percent } from '../../core/wording.ts';
import { Small } from '../app/layout.tsx';
import { FigureTable, type Cell } from '../charts/figure-table.tsx';
import type { ComparisonProps } from './compare-state.ts';
import { SourceName } from './source-name.tsx';

const ROW_NAMES = {
  ...METRIC_NAMES,
  all: 'RMSE (root-mean-square error)',
  nme: 'NME (normalised mean error)',
};

interface Score {
  value?: number;
  text: string;
  note?: string;
}

function noted(text: string, note?: string): ReactElement {
  return (
    <>
      {text}
      {note && <Small>{note}</Small>}
    </>
  );
}

function row(name: Cell, scores: Score[], best = Math.min): Cell[] {
  const differ = new Set(scores.map(({ text }) => text)).size > 1;
  const winner = differ && best(...scores.flatMap(({ value }) => value ?? []));
  return [
    name,
    ...scores.map(({ value, text, note }) => ({
      children: noted(text, note),
      fw: value === winner ? 700 : undefined,
    })),
  ];
}

/** Means of every metric, then more about the chosen one. The best figure of each row is bold. */
export function ScoreTable({ comparison, legend, settings: { metric } }: ComparisonProps): ReactElement {
  const { runs, paired } = comparison;
  const meansOf = (one: ErrorMetric): Score[] =>
    runs.map(({ scores }) => {
      const { mean, leftOut } = metricScores(scores, one);
      if (mean === null) return { text: '–' };
      const note = leftOut > scores.notFound ? `${count(leftOut)} left out` : undefined;
      return { value: mean, text: withUnit(mean, one), note };
    });
  const chosen = runs.map(({ scores }) => metricScores(scores, metric));
  const threshold = withUnit(
    failureThreshold(metric, runs[0]!.scores.normaliser),
    metric,
    metric === 'nme' ? 0 : 1,
  );
  const differences = runs.map((_, i) => {
    const estimate = paired[metric].differences[i - 1];
    if (!estimate) return i ? '–' : '';
    return noted(signed(estimate.mean, metric), intervalText(estimate.interval, metric));
  });
  const rows = [
    ...[...pointGroups, 'nme' as const].map((one) => row(ROW_NAMES[one], meansOf(one))),
    row(
      'Not found',
      runs.map(({ scores }) => ({ value: scores.notFound, text: count(scores.notFound) })),
    ),
    row(
      `AUC (area under the CED) to ${threshold}`,
      chosen.map(({ auc }) => ({ value: auc, text: auc.toFixed(3) })),
      Math.max,
    ),
    row(
      `Failures over ${threshold}`,
      chosen.map(({ failureRate }) => ({ value: failureRate, text: percent(failureRate, 1) })),
    ),
  ];
  if (runs.length > 1)
    rows.push([
      noted('Paired difference', `${metric === 'nme' ? 'NME' : 'RMSE'}, 95% interval`),
      ...differences,
    ]);
  return (
    <Table.ScrollContainer type="native" minWidth={0} flex="none">
      <FigureTable
        aria-label="Scores"
        horizontalSpacing={6}
        columns={legend.map((entry, i) => (
          <SourceName key={i} {...entry} width={110} />
        ))}
        rows={rows}
        rowHeading={{ fw: 400 }}
      />
    </Table.ScrollContainer>
  );
}
