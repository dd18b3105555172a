import { List, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Report } from '../../core/report/report.ts';
import { Facts } from '../app/facts.tsx';
import { CaptionedChart } from '../charts/chart.tsx';
import { ResultTable } from '../charts/figure-table.tsx';

/** Each table above its figure, then what they were measured on. */
export function ReportView({ report }: { report: Report }): ReactElement {
  const { facts, filter, notes, tables, figures } = report;
  const [conclusion, ...caveats] = notes;
  const learningCurve = figures.find(({ kind }) => kind === 'line');
  return (
    <Stack className="scrolls" p="md" gap="md" component="section" aria-label="Results" tabIndex={0}>
      <Text size="sm">{conclusion}</Text>
      {learningCurve && (
        <SimpleGrid cols={2} spacing="lg" maw={1100} style={{ alignItems: 'start' }}>
          <CaptionedChart figure={learningCurve} />
          <ResultTable table={tables.at(-1)!} />
        </SimpleGrid>
      )}
      <SimpleGrid minColWidth={310} spacing="lg">
        {figures
          .filter((figure) => figure !== learningCurve)
          .map((figure, order) => (
            <Stack key={figure.name} gap="md" miw={0}>
              <ResultTable table={tables[order]!} />
              <CaptionedChart figure={figure} />
            </Stack>
          ))}
      </SimpleGrid>
      <List size="xs" className="wraps">
        {caveats.map((note) => (
          <List.Item key={note}>{note}</List.Item>
        ))}
      </List>
      <Facts facts={filter ? [['Frames chosen', filter], ...facts] : facts} />
    </Stack>
  );
}
