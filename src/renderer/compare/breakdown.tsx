import { Group, Loader, Table, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement, type ReactNode } from 'react';
import { groupingName, type Grouping } from '../../contracts/comparison.ts';
import { fieldsOf } from '../../core/measures/registry.ts';
import { formatError, metricTitle } from '../../core/metrics/error-metrics.ts';
import { metricScores } from '../../core/metrics/scores.ts';
import { clamp } from '../../core/numbers.ts';
import { intervalBasis, intervalText, signed } from '../../core/report/score-text.ts';
import { capitalised, count, counted, percent } from '../../core/wording.ts';
import { trpc, type Outputs } from '../api/client.ts';
import { useFacets } from '../api/queries.ts';
import { ErrorAlert, Small } from '../app/layout.tsx';
import { CheckField, SelectField } from '../forms/fields.tsx';
import { usePaging } from '../forms/use-paging.tsx';
import type { ComparisonProps } from './compare-state.ts';
import { SourceName } from './source-name.tsx';

type GroupRow = Outputs['compare']['breakdown']['rows'][number];

const PAGE_ROWS = 50;

interface IntervalProps {
  mean: number;
  interval: readonly number[] | null;
  /** The value at either end of the bar, with 0 between. */
  reach: number;
  colour: string;
}

/** One row of a forest plot. The dot is filled if the interval leaves out 0. */
function IntervalBar({ mean, interval, reach, colour }: IntervalProps): ReactElement {
  const x = (value: number): string => `${50 + 45 * clamp(value / (reach || 1), -1.1, 1.1)}%`;
  const [low = 0, high = 0] = interval ?? [];
  return (
    <svg width="100%" height={38} display="block" aria-hidden>
      <line x1="50%" x2="50%" y2="100%" stroke="var(--mantine-color-dimmed)" strokeOpacity={0.6} />
      {interval && <line x1={x(low)} x2={x(high)} y1="50%" y2="50%" stroke={colour} strokeWidth={2} />}
      <circle
        cx={x(mean)}
        cy="50%"
        r={3.2}
        fill={low * high > 0 ? colour : 'var(--panel)'}
        stroke={colour}
        strokeWidth={1.5}
      />
    </svg>
  );
}

/** Each group's errors on the faces that all runs found, and one run's difference from the first. */
export function Breakdown(props: ComparisonProps & { by: Grouping; children?: ReactNode }): ReactElement {
  const { request, comparison, legend, browsing, browse, by, children } = props;
  const { metric } = props.settings;
  const [other, setOther] = useState(Math.min(1, legend.length - 1));
  const [sorted, setSorted] = useState(false);
  const { page, pager } = usePaging(PAGE_ROWS);
  const { data, error, isPlaceholderData } = useQuery(
    trpc.compare.breakdown.queryOptions(
      { ...request, ...page, by, metric, worstOf: sorted ? other : undefined },
      // Rows of another metric would be shown in the wrong unit.
      { placeholderData: (last) => (last?.metric === metric ? last : undefined) },
    ),
  );
  const overall: GroupRow = {
    ...comparison.paired[metric],
    key: 'all',
    name: 'All',
    faces: comparison.runs[0]!.scores.faces,
    failureRates: comparison.runs.map(({ scores }) => metricScores(scores, metric).failureRate),
  };
  const rows = [overall, ...(data?.rows ?? [])];
  const shown = other > 0 ? [0, other] : [0];
  const estimates = rows.flatMap(({ differences }) => differences[other - 1] ?? []);
  const furthest = (values: number[]): number => Math.max(...values.map(Math.abs));
  // One very wide interval must not squash the rest.
  const reach = Math.min(
    4 * furthest(estimates.map(({ mean }) => mean)) || Infinity,
    furthest(estimates.flatMap(({ mean, interval }) => interval ?? mean)),
  );
  const picked = JSON.stringify(browsing.row?.by) === JSON.stringify(by) ? browsing.row!.key : undefined;

  const line = (row: GroupRow): ReactElement => {
    const { key, name, paired, leftOut, means, failureRates } = row;
    const estimate = row.differences[other - 1];
    const all = row === overall;
    const pick = (): void =>
      browse({
        range: undefined,
        row:
          all || key === picked ? undefined : { by, key, name: `${capitalised(groupingName(by))}: ${name}` },
      });
    return (
      <Table.Tr
        key={key}
        className="compare-row"
        data-active={key === picked}
        fw={all ? 700 : undefined}
        onClick={pick}
      >
        <Table.Th scope="row" fw="inherit">
          <UnstyledButton
            fz="inherit"
            fw="inherit"
            maw="100%"
            className="compare-name"
            title={name}
            aria-pressed={key === picked}
          >
            {name}
          </UnstyledButton>
          <Small>
            {counted(paired, 'face')}
            {leftOut > 0 && `, ${count(leftOut)} left out`}
          </Small>
        </Table.Th>
        {shown.map((run) => (
          <Table.Td key={run} ta="right" className="figures">
            {paired ? formatError(means[run]!, metric) : '–'}
            {failureRates[run]! > 0 && <Small>{percent(failureRates[run]!, 1)} fail</Small>}
          </Table.Td>
        ))}
        {other > 0 && (
          <>
            <Table.Td ta="right" className="figures" title={intervalBasis(row)}>
              {estimate ? signed(estimate.mean, metric) : '–'}
              {estimate && <Small>{intervalText(estimate.interval, metric)}</Small>}
            </Table.Td>
            <Table.Td py={0}>
              {estimate && (
                <IntervalBar {...estimate} reach={reach} colour={legend[other]!.markerStyle.colour} />
              )}
            </Table.Td>
          </>
        )}
      </Table.Tr>
    );
  };

  return (
    <section className="section" style={{ paddingTop: 2 }} aria-busy={!data || isPlaceholderData}>
      <Group gap="xs" wrap="nowrap">
        {children}
        {legend.length > 2 && (
          <SelectField
            aria-label="Run compared with the first"
            w={130}
            data={legend.map(({ short }, value) => ({ value, label: short })).slice(1)}
            value={other}
            onChange={setOther}
          />
        )}
        <CheckField ml="auto" flex="none" label="Worst first" checked={sorted} onChange={setSorted} />
      </Group>
      <Small>
        {metricTitle(metric)} on the faces that {other > 0 ? 'every run' : 'were'} found.{' '}
        {other > 0 && `Below 0, ${legend[other]!.short} is better. ${intervalBasis(overall)} `}
        Choose a row to see its faces.
      </Small>
      <ErrorAlert error={error} />
      <Table
        aria-label={`By ${groupingName(by)}`}
        layout="fixed"
        stickyHeader
        highlightOnHover
        verticalSpacing={2}
        horizontalSpacing={4}
        styles={{ thead: { '--mantine-color-body': 'var(--panel)' } }}
      >
        <Table.Thead>
          <Table.Tr>
            <Table.Th scope="col" className="wraps">
              {capitalised(groupingName(by))}
            </Table.Th>
            {shown.map((run) => (
              <Table.Th key={run} scope="col" ta="right" w={other > 0 ? (run ? 92 : 68) : 140}>
                <SourceName {...legend[run]!} />
              </Table.Th>
            ))}
            {other > 0 && (
              <>
                <Table.Th scope="col" ta="right" w={108}>
                  Difference
                </Table.Th>
                <Table.Th w="15%" scope="col">
                  <VisuallyHidden>Interval, drawn</VisuallyHidden>
                </Table.Th>
              </>
            )}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>{rows.map(line)}</Table.Tbody>
      </Table>
      {data ? pager(data.total) : !error && <Loader size="sm" mx="auto" aria-label="Grouping" />}
    </section>
  );
}

interface Groupings {
  /** By their headings. The user's own come first. */
  all: Record<string, Grouping[]>;
  /** Undefined until it is known what there is. */
  chosen: Grouping | undefined;
}

export function useGroupings({ request: { filter }, settings: { by } }: ComparisonProps): Groupings {
  const facets = useFacets({ datasetIds: filter.datasetIds });
  if (!facets) return { all: {}, chosen: undefined };
  const all: Groupings['all'] = {
    Groups: facets.groups.map((name) => ({ kind: 'group', name })),
    Tags: facets.tags.map((name) => ({ kind: 'tag', name })),
    Metadata: facets.metadata.map((name) => ({ kind: 'metadata', name })),
    Measures: facets.measures.flatMap(fieldsOf).map((field) => ({ kind: 'measure', ...field })),
    Library: [{ kind: 'dataset' }, { kind: 'split' }, { kind: 'sequence' }],
  };
  const listed = Object.values(all).flat();
  return { all, chosen: listed.find((one) => JSON.stringify(one) === JSON.stringify(by)) ?? listed[0] };
}

export function GroupsTab({
  groupings: { all, chosen },
  ...props
}: ComparisonProps & { groupings: Groupings }): ReactElement | undefined {
  return (
    chosen && (
      <Breakdown key={JSON.stringify(chosen)} {...props} by={chosen}>
        <SelectField
          aria-label="Break down by"
          flex={1}
          data={Object.entries(all).map(([group, some]) => ({
            group,
            items: some.map((one) => ({ value: JSON.stringify(one), label: `By ${groupingName(one)}` })),
          }))}
          value={JSON.stringify(chosen)}
          onChange={(text) => props.change({ by: JSON.parse(text) as Grouping })}
        />
      </Breakdown>
    )
  );
}
