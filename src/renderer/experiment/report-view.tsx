import type { ReactElement } from 'react';
import { List, Mark, SimpleGrid, Stack, Table, Text } from '@mantine/core';
import { cellTexts, type Report, type ReportTable } from '../../core/report/report.ts';
import { Facts } from '../app/facts.tsx';
import { CaptionedChart } from '../charts/chart.tsx';

export function ResultTable({ table }: { table: ReportTable }): ReactElement {
  const { caption, corner, columns, rows } = table;
  return (
    <Table captionSide="top" verticalSpacing={3} horizontalSpacing={4}>
      <Table.Caption ta="left" fz="xs" fw={600} c="inherit" className="wraps">
        {caption}
      </Table.Caption>
      <Table.Thead>
        <Table.Tr>
          {[corner, ...columns].map((name) => (
            <Table.Th key={name} scope="col" ta="right">
              {name}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody className="figures">
        {rows.map(({ label, values, marked }) => (
          <Table.Tr key={label}>
            <Table.Th scope="row" ta="right">
              {label}
            </Table.Th>
            {cellTexts(table, values).map((text, column) => (
              <Table.Td key={column} ta="right">
                {marked.includes(column) ? (
                  <Mark fw={700} td="underline" bg="none" c="inherit" title="The best of its column">
                    {text}
                  </Mark>
                ) : (
                  text
                )}
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

/** Each table above its figure, then what they were measured on. */
export function ReportView({
  report: { facts, filter, notes, tables, figures },
}: {
  report: Report;
}): ReactElement {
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
