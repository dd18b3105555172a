import type { ReactElement } from 'react';
import { Alert, Box, Group, Loader, SegmentedControl, Stack, Text } from '@mantine/core';
import { useToggle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import { metricTitle, unitOf } from '../../core/metrics/error-metrics.ts';
import { trpc, type Outputs } from '../api/client.ts';
import { counted } from '../app/format.ts';
import { ChartMarker, lineStroke } from '../charts/chart-marker.tsx';
import { AXIS, axisTitle, GRID, TOOLTIP } from '../charts/chart-style.ts';
import { ErrorAlert } from '../forms/error-alert.tsx';
import { degrees } from '../measures/pose/pose-text.ts';
import { SourceName } from './source-name.tsx';
import { Breakdown } from './breakdown.tsx';
import type { LegendEntry, ComparisonProps } from './compare-state.ts';

type Step = Outputs['poses']['errorAgainstYaw']['steps'][number];

const MOST_TICKS = 7;

interface ChartProps {
  steps: Step[];
  legend: LegendEntry[];
  title: string;
  valueOf: (step: Step, source: number) => number | undefined;
}

function YawChart({ steps, legend, title, valueOf }: ChartProps): ReactElement {
  return (
    <LineChart
      responsive
      width="100%"
      height="100%"
      data={steps}
      aria-label={`${title} against yaw`}
      margin={{ top: 8, right: 20, bottom: 14 }}
    >
      <CartesianGrid {...GRID} />
      <XAxis
        {...AXIS}
        dataKey="yaw"
        type="number"
        domain={['dataMin', 'dataMax']}
        padding={{ left: 10 }}
        ticks={steps.map(({ yaw }) => yaw).filter((yaw) => steps.length <= MOST_TICKS || yaw % 30 === 0)}
        tickFormatter={degrees}
        label={axisTitle('Yaw', 'x')}
      />
      <YAxis {...AXIS} width={52} label={axisTitle(title, 'y')} />
      <Tooltip
        {...TOOLTIP}
        formatter={(value) => Number(value).toFixed(2)}
        labelFormatter={(yaw) =>
          `${degrees(Number(yaw))}: ${counted(steps.find((step) => step.yaw === yaw)?.faces ?? 0, 'face')}`
        }
      />
      {legend.map(({ short, markerStyle }, i) => (
        <Line
          key={i}
          name={short}
          dataKey={(step: Step) => valueOf(step, i)}
          {...lineStroke(markerStyle, false)}
          dot={({ cx, cy, index }) =>
            Number.isFinite(cy) && <ChartMarker key={index} markerStyle={markerStyle} x={cx} y={cy} />
          }
        />
      ))}
    </LineChart>
  );
}

/** Every source's error against the face's yaw, and the same as a table whose rows pick faces. */
export function YawTab(props: ComparisonProps): ReactElement {
  const { request, legend } = props;
  const { metric } = props.settings;
  const [shown, show] = useToggle(['Mean error', 'Failures']);
  const { data, error } = useQuery(trpc.poses.errorAgainstYaw.queryOptions({ ...request, metric }));
  if (!data)
    return error ? <ErrorAlert error={error} /> : <Loader m="auto" aria-label="Finding each face’s yaw" />;
  const { steps, origin, warnings } = data;
  if (steps.length === 0) {
    return (
      <Text p="sm" size="sm">
        These faces have no true yaw, and their points cannot tell one. Choose “Estimate head pose…” under
        Actions in the library.
      </Text>
    );
  }
  const plotted: Pick<ChartProps, 'title' | 'valueOf'> =
    shown === 'Failures'
      ? { title: 'Failures (%)', valueOf: ({ failureRates }, i) => 100 * failureRates[i]! }
      : {
          title: metricTitle(metric),
          valueOf: ({ means }, i) => means[i] && means[i] * unitOf(metric).factor,
        };
  return (
    <>
      <Stack px="sm" pb={6} gap={6} flex="none">
        {warnings.map((warning) => (
          <Alert key={warning} color="yellow" py={4}>
            {warning}
          </Alert>
        ))}
        <Group gap="sm" fz="xs" style={{ rowGap: 0 }}>
          {legend.map((entry, i) => (
            <SourceName key={i} {...entry} />
          ))}
          <SegmentedControl
            ml="auto"
            aria-label="Plotted"
            data={['Mean error', 'Failures']}
            value={shown}
            onChange={show}
          />
        </Group>
        <Box h={200}>
          <YawChart steps={steps} legend={legend} {...plotted} />
        </Box>
        <Text fz={11} c="dimmed">
          {origin}
        </Text>
      </Stack>
      <Breakdown {...props} by={{ kind: 'head-yaw' }} />
    </>
  );
}
