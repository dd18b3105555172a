import type { ReactElement } from 'react';
import { Group, Select, Text } from '@mantine/core';
import { METRIC_NAMES } from '../../core/metrics/error-metrics.ts';
import { failureThreshold, metricScores } from '../../core/metrics/scores.ts';
import { Heading } from '../app/facts.tsx';
import { CedChart } from '../charts/ced-chart.tsx';
import { withUnit, type ComparisonProps } from './compare-state.ts';
import { ScoreTable } from './score-table.tsx';

export function ScoresTab(comparing: ComparisonProps): ReactElement {
  const { comparison, badges, setup, browsing, browse } = comparing;
  const { measure } = setup;
  const { normaliser, rmseUnit } = comparison.runs[0]!.scores;
  const series = badges.map(({ short, look }, i) => ({
    key: `run-${i}`,
    name: short,
    look,
    dotted: badges.length > 1 && comparison.runs[i]!.kind === 'sdm',
    curve: metricScores(comparison.runs[i]!.scores, measure).ced,
  }));
  return (
    <>
      <section className="section" style={{ paddingBlock: '2px 8px', gap: 4 }}>
        <ScoreTable {...comparing} />
        <Text fz={11} c="dimmed">
          RMSE is in {rmseUnit}. {comparison.notes.join(' ')}
        </Text>
      </section>
      <section className="section" style={{ flex: '1 0 250px', maxHeight: 560, paddingBlock: 6, gap: 2 }}>
        <Group gap="xs" wrap="nowrap" h={30}>
          <Heading>CED</Heading>
          <Text fz={11} c="dimmed" truncate>
            Drag across to see those faces{badges.length > 1 && ' of'}
          </Text>
          {badges.length > 1 && (
            <Select
              aria-label="Run that a stretch picks from"
              w={110}
              allowDeselect={false}
              data={[
                { value: -1, label: 'any run' },
                ...badges.map(({ short }, value) => ({ value, label: short })),
              ]}
              value={browsing.contender ?? -1}
              onChange={(place) => browse({ contender: place! < 0 ? undefined : place! })}
            />
          )}
        </Group>
        <CedChart
          title="Cumulative error distributions"
          series={series}
          errorTitle={measure === 'nme' ? `NME, by ${normaliser}` : `${METRIC_NAMES[measure]}, canonical px`}
          formatError={(error) => withUnit(error, measure, 1)}
          threshold={failureThreshold(measure, normaliser)}
          picking={{ stretch: browsing.stretch, onPick: (stretch) => browse({ stretch, row: undefined }) }}
        />
      </section>
    </>
  );
}
