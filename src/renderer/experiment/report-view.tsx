import type { ReactElement, ReactNode } from 'react';
import { Box, Group, List, Mark, SimpleGrid, Stack, Table, Text } from '@mantine/core';
import {
  cellTexts,
  type Report,
  type ReportFigure,
  type ReportPlot,
  type ReportTable,
} from '../../core/report/report.ts';
import { Facts } from '../app/facts.tsx';
import { OTHER_STYLES, runStyles } from '../../core/report/marker-styles.ts';
import { MarkerIcon } from '../canvas/marker-icon.tsx';
import { CedChart } from '../charts/ced-chart.tsx';
import { LearningChart } from '../charts/learning-chart.tsx';

const LOOKS = [...runStyles([{ adaptive: false }, { adaptive: true }]), ...OTHER_STYLES];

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

function Figure({
  caption,
  names,
  children,
}: {
  caption: string;
  names: string[];
  children: ReactNode;
}): ReactElement {
  return (
    <Stack component="figure" gap={4} m={0} miw={0}>
      <Text component="figcaption" size="xs" fw={600}>
        {caption}
      </Text>
      <Group gap="md" style={{ rowGap: 0 }}>
        {names.map((name, order) => (
          <Text key={name} size="xs">
            <MarkerIcon {...LOOKS[order]!} /> {name}
          </Text>
        ))}
      </Group>
      <Box h={230}>{children}</Box>
    </Stack>
  );
}

function CedFigure({ figure: { caption, errorTitle, series } }: { figure: ReportFigure }): ReactElement {
  return (
    <Figure caption={caption} names={series.map(({ name }) => name)}>
      <CedChart
        title={caption}
        series={series.map((line, order) => ({ ...line, key: line.name, markerStyle: LOOKS[order]! }))}
        errorTitle={errorTitle}
        formatError={(error) => String(Number(error.toFixed(2)))}
      />
    </Figure>
  );
}

export function LearningFigure({ plot }: { plot: ReportPlot }): ReactElement {
  return (
    <Figure caption={plot.caption} names={plot.series.map(({ name }) => name)}>
      <LearningChart plot={plot} looks={LOOKS} />
    </Figure>
  );
}

/** Each table above its figure, then what they were measured on. */
export function ReportView({
  report: { facts, filter, notes, tables, figures, plot },
}: {
  report: Report;
}): ReactElement {
  const [conclusion, ...caveats] = notes;
  return (
    <Stack className="scrolls" p="md" gap="md" component="section" aria-label="Results" tabIndex={0}>
      <Text size="sm">{conclusion}</Text>
      {plot && (
        <SimpleGrid cols={2} spacing="lg" maw={1100} style={{ alignItems: 'start' }}>
          <LearningFigure plot={plot} />
          <ResultTable table={tables.at(-1)!} />
        </SimpleGrid>
      )}
      <SimpleGrid minColWidth={310} spacing="lg">
        {figures.map((figure, order) => (
          <Stack key={figure.name} gap="md" miw={0}>
            <ResultTable table={tables[order]!} />
            <CedFigure figure={figure} />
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
