import type { ReactElement } from 'react';
import { Box, Group, List, Mark, SimpleGrid, Stack, Table, Text } from '@mantine/core';
import { cellTexts, type Report, type ReportFigure, type ReportTable } from '../../core/experiment/report.ts';
import { Facts } from '../app/facts.tsx';
import { runLooks } from '../canvas/looks.ts';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import { CedChart } from '../charts/ced-chart.tsx';

const LOOKS = runLooks([{ adaptive: false }, { adaptive: true }]);

function SweepTable({ table }: { table: ReportTable }): ReactElement {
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

function CedFigure({ figure: { caption, errorTitle, series } }: { figure: ReportFigure }): ReactElement {
  const lines = series.map((line, order) => ({ ...line, key: line.name, look: LOOKS[order]! }));
  return (
    <Stack component="figure" gap={4} m={0} miw={0}>
      <Text component="figcaption" size="xs" fw={600}>
        {caption}
      </Text>
      <Group gap="md">
        {lines.map(({ name, look }) => (
          <Text key={name} size="xs">
            <MarkerIcon {...look} /> {name}
          </Text>
        ))}
      </Group>
      <Box h={230}>
        <CedChart
          title={caption}
          series={lines}
          errorTitle={errorTitle}
          formatError={(error) => String(Number(error.toFixed(2)))}
        />
      </Box>
    </Stack>
  );
}

/** Each table above its figure, then what they were measured on. */
export function ReportView({ report: { facts, notes, tables, figures } }: { report: Report }): ReactElement {
  const [verdict, ...caveats] = notes;
  return (
    <Stack className="scrolls" p="md" gap="md" component="section" aria-label="Results" tabIndex={0}>
      <Text size="sm">{verdict}</Text>
      <SimpleGrid minColWidth={310} spacing="lg">
        {tables.map((table, order) => (
          <Stack key={table.name} gap="md" miw={0}>
            <SweepTable table={table} />
            <CedFigure figure={figures[order]!} />
          </Stack>
        ))}
      </SimpleGrid>
      <List size="xs" className="wraps">
        {caveats.map((note) => (
          <List.Item key={note}>{note}</List.Item>
        ))}
      </List>
      <Facts facts={facts} />
    </Stack>
  );
}
