import { Box } from '@mantine/core';
import type { ReactElement } from 'react';
import type { Figure } from '../../core/report/figure.ts';
import { Heading } from '../app/layout.tsx';
import { Chart } from './chart.tsx';

const BARS = { colour: 'var(--mantine-primary-color-filled)', marker: 'square' } as const;

/** The training error after each stage of a cascade. */
export function StageChart({ errors }: { errors: readonly number[] }): ReactElement {
  const figure: Figure = {
    name: 'stages',
    caption: 'Normalised mean error (NME) after each training stage',
    kind: 'bar',
    x: { title: 'Stage', categories: errors.map((_, i) => String(i + 1)) },
    y: { title: 'NME', unit: '%', covers: [0] },
    series: [{ name: 'NME', markerStyle: BARS, points: errors.map((nme, stage) => [stage, 100 * nme]) }],
  };
  return (
    <Box maw={720}>
      <Heading>{figure.caption}</Heading>
      <Chart figure={figure} height={150} />
    </Box>
  );
}
