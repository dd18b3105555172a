import { Group } from '@mantine/core';
import type { ReactElement } from 'react';
import { metricScores } from '../../core/metrics/scores.ts';
import { comparisonCed } from '../../core/report/comparison-figures.ts';
import { withUnit } from '../../core/report/score-text.ts';
import { Heading, Small } from '../app/layout.tsx';
import { RangePicker } from '../charts/range-picker.tsx';
import { SelectField } from '../forms/fields.tsx';
import { shortNamed, type ComparisonProps } from './compare-state.ts';
import { ScoreTable } from './score-table.tsx';

export function ScoresTab(props: ComparisonProps): ReactElement {
  const { comparison, legend, settings, browsing, browse } = props;
  const { metric } = settings;
  const { scores } = comparison.runs[0]!;
  return (
    <>
      <section className="section" style={{ paddingBlock: '2px 8px', gap: 4 }}>
        <ScoreTable {...props} />
        <Small>
          RMSE is in {scores.rmseUnit}. The chart shows the cumulative error distribution (CED).{' '}
          {comparison.notes.join(' ')}
        </Small>
      </section>
      <section className="section" style={{ flex: '1 0 250px', maxHeight: 560, paddingBlock: 6, gap: 2 }}>
        <Group gap="xs" wrap="nowrap" h={30}>
          <Heading>CED</Heading>
          <Small truncate>Drag across to see those faces{legend.length > 1 && ' of'}</Small>
          {legend.length > 1 && (
            <SelectField
              aria-label="Run that a range picks from"
              w={110}
              data={[
                { value: -1, label: 'any run' },
                ...legend.map(({ short }, value) => ({ value, label: short })),
              ]}
              value={browsing.source ?? -1}
              onChange={(place) => browse({ source: place < 0 ? undefined : place })}
            />
          )}
        </Group>
        <RangePicker
          figure={comparisonCed(shortNamed(props), metric)}
          errors={metricScores(scores, metric).ced.errors}
          format={(error) => withUnit(error, metric, 1)}
          range={browsing.range}
          onPick={(range) => browse({ range, row: undefined })}
        />
      </section>
    </>
  );
}
