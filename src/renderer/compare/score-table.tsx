import type { ReactElement } from 'react';
import { Table, Text } from '@mantine/core';
import { pointGroups, type PointGroup, type Scores } from '../../core/metrics/scoreboard.ts';
import type { Outputs } from '../api/client.ts';
import { count, percent } from '../app/format.ts';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import type { Look } from '../canvas/markers.ts';
import { runKind } from './run-list.tsx';

export interface ComparisonProps {
  comparison: Outputs['compare']['runs'];
  looks: readonly Look[];
}

export const GROUP_NAMES: Record<PointGroup, string> = {
  all: 'All points',
  eyeCorners: 'Eye corners',
  mouthCorners: 'Mouth corners',
};

interface Measure {
  name: string;
  value: (scores: Scores) => number | null;
  format: (value: number) => string;
  /** Set for a mean: how many faces it leaves out. */
  leftOut?: (scores: Scores) => number;
  higherIsBetter?: boolean;
}

function measures({ failureThreshold }: Scores): Measure[] {
  const threshold = percent(failureThreshold, 0);
  return [
    ...pointGroups.map((group): Measure => ({
      name: `RMSE, ${GROUP_NAMES[group].toLowerCase()}`,
      value: ({ groups }) => groups[group].rmse,
      format: (rmse) => `${rmse.toFixed(2)} px`,
      leftOut: ({ groups }) => groups[group].leftOut,
    })),
    { name: 'NME', value: ({ nme }) => nme, format: percent, leftOut: ({ notFound }) => notFound },
    {
      name: `AUC to ${threshold}`,
      value: ({ auc }) => auc,
      format: (auc) => auc.toFixed(3),
      higherIsBetter: true,
    },
    {
      name: `Failures over ${threshold}`,
      value: ({ failureRate }) => failureRate,
      format: (rate) => percent(rate, 1),
    },
  ];
}

/** The best figure of each row is bold. */
export function ScoreTable({ comparison: { runs }, looks }: ComparisonProps): ReactElement {
  const row = ({ name, value, format, leftOut, higherIsBetter }: Measure): ReactElement => {
    const values = runs.flatMap(({ scores }) => value(scores) ?? []);
    const best = new Set(values).size > 1 ? (higherIsBetter ? Math.max : Math.min)(...values) : undefined;
    return (
      <Table.Tr key={name}>
        <Table.Th scope="row" fw={400} className="figures">
          {name}
        </Table.Th>
        {runs.map(({ run, scores }) => {
          const own = value(scores);
          return (
            <Table.Td key={run.id} ta="right" className="figures" fw={own === best ? 700 : undefined}>
              {own === null ? '–' : format(own)}
              {Boolean(leftOut?.(scores)) && (
                <Text fz={11} c="dimmed">
                  {count(leftOut!(scores))} left out
                </Text>
              )}
            </Table.Td>
          );
        })}
      </Table.Tr>
    );
  };
  return (
    <Table.ScrollContainer type="native" minWidth={0} flex="none">
      <Table aria-label="Scores" verticalSpacing={4} horizontalSpacing={6}>
        <Table.Thead>
          <Table.Tr>
            <Table.Td />
            {runs.map(({ run }, order) => (
              <Table.Th
                key={run.id}
                scope="col"
                ta="right"
                className="figures"
                style={{ verticalAlign: 'top' }}
                title={run.name}
              >
                <MarkerIcon {...looks[order]!} /> {runKind(run)}
                <Text fz={11} c="dimmed" lineClamp={2} style={{ whiteSpace: 'normal' }}>
                  {run.name}
                </Text>
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{measures(runs[0]!.scores).map(row)}</Table.Tbody>
      </Table>
    </Table.ScrollContainer>
  );
}
