import { useState, type ReactElement } from 'react';
import { Alert, Group, SegmentedControl, Text } from '@mantine/core';
import { IconShieldCheck } from '@tabler/icons-react';
import { pointGroups, type PointGroup } from '../../core/metrics/scoreboard.ts';
import { Heading } from '../app/facts.tsx';
import { abridged, counted, percent } from '../app/format.ts';
import { CedChart } from '../charts/ced-chart.tsx';
import { GROUP_NAMES, ScoreTable, type ComparisonProps } from './score-table.tsx';

function SubjectCheck({ comparison: { runs } }: ComparisonProps): ReactElement | ReactElement[] {
  const warnings = runs.flatMap(({ run, seen }) => {
    const names = (subjects: typeof seen.trainedOn): string => abridged(subjects.map(({ name }) => name));
    return [
      ...(seen.trainedOn.length > 0
        ? [`${run.model} was trained on ${names(seen.trainedOn)}, so these scores flatter it.`]
        : []),
      ...(seen.sameName.length > 0
        ? [
            `${run.model} was trained on subjects who are also named ${names(seen.sameName)}. They may be the same people.`,
          ]
        : []),
    ];
  });
  if (warnings.length > 0)
    return [...new Set(warnings)].map((warning) => (
      <Alert key={warning} color="yellow" flex="none">
        {warning}
      </Alert>
    ));
  return (
    <Group gap={5} wrap="nowrap">
      <IconShieldCheck size={15} color="var(--mantine-color-teal-6)" />
      <Text size="xs">No model lists a scored subject among its training subjects.</Text>
    </Group>
  );
}

function scopeNote({ runs, leftOut }: ComparisonProps['comparison']): string {
  const { rmseUnit, unscored } = runs[0]!.scores;
  const means = runs.some(({ scores }) => pointGroups.some((group) => scores.groups[group].leftOut > 0))
    ? 'Means leave out faces that were not found or lack the points; those not found count as failures.'
    : 'No mean leaves out a face.';
  const unused = [
    leftOut.adaptedOn > 0 && `${counted(leftOut.adaptedOn, 'frame')} adapted on`,
    leftOut.unlabelled > 0 && counted(leftOut.unlabelled, 'unlabelled frame'),
    unscored > 0 && `${counted(unscored, 'face')} lacking an outer eye corner`,
  ].filter(Boolean);
  return `RMSE is in ${rmseUnit}. ${means}${unused.length > 0 ? ` Not scored: ${unused.join(', ')}.` : ''}`;
}

export function ScorePanel({ comparison, looks }: ComparisonProps): ReactElement {
  const [measure, setMeasure] = useState<PointGroup | 'nme'>('all');
  const { runs } = comparison;
  const { faces, points, failureThreshold, normaliser, groups } = runs[0]!.scores;
  const series = runs.map(({ run, scores }, order) => ({
    key: `run-${run.id}`,
    name: run.name,
    look: looks[order]!,
    curve: measure === 'nme' ? scores.ced : scores.groups[measure].ced,
  }));
  const axis =
    measure === 'nme'
      ? {
          errorTitle: `NME, by ${normaliser}`,
          formatError: (nme: number) => percent(nme, 1),
          threshold: failureThreshold,
        }
      : {
          errorTitle: `RMSE of ${GROUP_NAMES[measure].toLowerCase()}, canonical px`,
          formatError: (rmse: number) => rmse.toFixed(1),
        };
  return (
    <aside
      className="side right"
      style={{ width: 'clamp(400px, 34vw, 620px)', overflowY: 'auto' }}
      aria-label="Scores"
    >
      <div className="bar">
        <Heading>Scores</Heading>
        <Text size="xs" c="dimmed">
          {counted(faces, 'face')}, {counted(points, 'point')}
        </Text>
      </div>
      <section className="section" style={{ paddingTop: 4 }}>
        <ScoreTable comparison={comparison} looks={looks} />
        <Text fz={11} c="dimmed">
          {scopeNote(comparison)}
        </Text>
        <SubjectCheck comparison={comparison} looks={looks} />
      </section>
      <section className="section" style={{ flex: '1 0 280px', maxHeight: 520, paddingBottom: 4 }}>
        <Group gap="xs" wrap="nowrap">
          <Heading>CED</Heading>
          <SegmentedControl
            aria-label="Error that the curves show"
            data={[
              ...pointGroups.map((value) => ({
                value,
                label: GROUP_NAMES[value],
                disabled: value !== 'all' && groups[value].rmse === null,
              })),
              { value: 'nme', label: 'NME' },
            ]}
            value={measure}
            onChange={setMeasure}
          />
        </Group>
        <div className="column">
          <CedChart title="Cumulative error distributions" series={series} {...axis} />
        </div>
      </section>
    </aside>
  );
}
