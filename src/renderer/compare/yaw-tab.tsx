import { Alert, Loader, SegmentedControl, Stack, Text } from '@mantine/core';
import { useToggle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { yawFigure } from '../../core/report/comparison-figures.ts';
import { trpc } from '../api/client.ts';
import { ErrorAlert, Small } from '../app/layout.tsx';
import { Chart } from '../charts/chart.tsx';
import { Breakdown } from './breakdown.tsx';
import { shortNamed, type ComparisonProps } from './compare-state.ts';

/** Every source's error against the face's yaw, and the same as a table whose rows pick faces. */
export function YawTab(props: ComparisonProps): ReactElement {
  const { request } = props;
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
  return (
    <>
      <Stack px="sm" pb={6} gap={6} flex="none">
        {warnings.map((warning) => (
          <Alert key={warning} color="yellow" py={4}>
            {warning}
          </Alert>
        ))}
        <SegmentedControl
          ml="auto"
          aria-label="Plotted"
          data={['Mean error', 'Failures']}
          value={shown}
          onChange={show}
        />
        <Chart figure={yawFigure(shortNamed(props), steps, metric, shown === 'Failures')} height={210} />
        <Small>{origin}</Small>
      </Stack>
      <Breakdown {...props} by={{ kind: 'head-yaw' }} />
    </>
  );
}
