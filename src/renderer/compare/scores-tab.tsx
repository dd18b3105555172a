import type { ReactElement } from 'react';
import { Group, Select, Text } from '@mantine/core';
import { METRIC_NAMES } from '../../core/metrics/error-metrics.ts';
import { failureThreshold, metricScores } from '../../core/metrics/scores.ts';
import { Heading } from '../app/facts.tsx';
import { CedChart } from '../charts/ced-chart.tsx';
import { withUnit, type ComparisonProps } from './compare-state.ts';
import { ScoreTable } from './score-table.tsx';

export function ScoresTab(props: ComparisonProps): ReactElement {
  const { comparison, legend, settings, browsing, browse } = props;
  const { metric } = settings;
  const { normaliser, rmseUnit } = comparison.runs[0]!.scores;
  const series = legend.map(({ short, markerStyle }, i) => ({
    key: `run-${i}`,
    name: short,
    markerStyle,
    dotted: legend.length > 1 && comparison.runs[i]!.kind === 'sdm',
    curve: metricScores(comparison.runs[i]!.scores, metric).ced,
  }));
  return (
    <>
      <section className="section" style={{ paddingBlock: '2px 8px', gap: 4 }}>
        <ScoreTable {...props} />
        <Text fz={11} c="dimmed">
          RMSE is in {rmseUnit}. {comparison.notes.join(' ')}
        </Text>
      </section>
      <section className="section" style={{ flex: '1 0 250px', maxHeight: 560, paddingBlock: 6, gap: 2 }}>
        <Group gap="xs" wrap="nowrap" h={30}>
          <Heading>CED</Heading>
          <Text fz={11} c="dimmed" truncate>
            Drag across to see those faces{legend.length > 1 && ' of'}
          </Text>
          {legend.length > 1 && (
            <Select
              aria-label="Run that a range picks from"
              w={110}
              allowDeselect={false}
              data={[
                { value: -1, label: 'any run' },
                ...legend.map(({ short }, value) => ({ value, label: short })),
              ]}
              value={browsing.source ?? -1}
              onChange={(place) => browse({ source: place! < 0 ? undefined : place! })}
            />
          )}
        </Group>
        <CedChart
          title="Cumulative error distributions"
          series={series}
          errorTitle={metric === 'nme' ? `NME, by ${normaliser}` : `${METRIC_NAMES[metric]}, canonical px`}
          formatError={(error) => withUnit(error, metric, 1)}
          threshold={failureThreshold(metric, normaliser)}
          picking={{ range: browsing.range, onPick: (range) => browse({ range, row: undefined }) }}
        />
      </section>
    </>
  );
}
