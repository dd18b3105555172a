import { Table } from '@mantine/core';
import type { ReactElement, ReactNode } from 'react';
import { METRIC_NAMES, pointGroups, type ErrorMetric } from '../../core/metrics/error-metrics.ts';
import { failureThreshold, metricScores } from '../../core/metrics/scores.ts';
import { intervalText, signed, withUnit } from '../../core/report/score-text.ts';
import { count, percent } from '../../core/wording.ts';
import { Small } from '../app/layout.tsx';
import type { ComparisonProps } from './compare-state.ts';
import { SourceName } from './source-name.tsx';

const ROW_NAMES = {
  ...METRIC_NAMES,
  all: 'RMSE (root-mean-square error)',
  nme: 'NME (normalised mean error)',
};

interface Cell {
  value: number | null;
  text: string;
  note?: string;
}

function Row({
  name,
  cells,
  best,
}: {
  name: ReactNode;
  cells: Cell[];
  best?: typeof Math.min;
}): ReactElement {
  const values = cells.flatMap(({ value }) => value ?? []);
  const winner = new Set(cells.map(({ text }) => text)).size > 1 ? best?.(...values) : undefined;
  return (
    <Table.Tr>
      <Table.Th scope="row" fw={400}>
        {name}
      </Table.Th>
      {cells.map(({ value, text, note }, i) => (
        <Table.Td key={i} ta="right" className="figures" fw={value === winner ? 700 : undefined}>
          {text}
          {note && <Small>{note}</Small>}
        </Table.Td>
      ))}
    </Table.Tr>
  );
}

/** Means of every metric, then more about the chosen one. The best figure of each row is bold. */
export function ScoreTable({
  comparison: { runs, paired },
  legend,
  settings: { metric },
}: ComparisonProps): ReactElement {
  const meansOf = (one: ErrorMetric): Cell[] =>
    runs.map(({ scores }) => {
      const { mean, leftOut } = metricScores(scores, one);
      if (mean === null) return { value: null, text: '–' };
      const note = leftOut > scores.notFound ? `${count(leftOut)} left out` : undefined;
      return { value: mean, text: withUnit(mean, one), note };
    });
  const chosen = runs.map(({ scores }) => metricScores(scores, metric));
  const threshold = withUnit(
    failureThreshold(metric, runs[0]!.scores.normaliser),
    metric,
    metric === 'nme' ? 0 : 1,
  );
  const differences = runs.map((_, i): Cell => {
    const estimate = paired[metric].differences[i - 1];
    if (!estimate) return { value: null, text: i ? '–' : '' };
    return {
      value: null,
      text: signed(estimate.mean, metric),
      note: intervalText(estimate.interval, metric),
    };
  });
  return (
    <Table.ScrollContainer type="native" minWidth={0} flex="none">
      <Table aria-label="Scores" verticalSpacing={2} horizontalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            <Table.Td />
            {legend.map((entry, i) => (
              <Table.Th key={i} scope="col" ta="right">
                <SourceName {...entry} width={110} />
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {[...pointGroups, 'nme' as const].map((one) => (
            <Row key={one} name={ROW_NAMES[one]} cells={meansOf(one)} best={Math.min} />
          ))}
          <Row
            name="Not found"
            cells={runs.map(({ scores }) => ({ value: scores.notFound, text: count(scores.notFound) }))}
            best={Math.min}
          />
          <Row
            name={`AUC (area under the CED) to ${threshold}`}
            cells={chosen.map(({ auc }) => ({ value: auc, text: auc.toFixed(3) }))}
            best={Math.max}
          />
          <Row
            name={`Failures over ${threshold}`}
            cells={chosen.map(({ failureRate }) => ({ value: failureRate, text: percent(failureRate, 1) }))}
            best={Math.min}
          />
          {runs.length > 1 && (
            <Row
              name={
                <>
                  Paired difference
                  <Small>{metric === 'nme' ? 'NME' : 'RMSE'}, 95% interval</Small>
                </>
              }
              cells={differences}
            />
          )}
        </Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
