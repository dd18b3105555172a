import { Group, SegmentedControl, Text } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import { CartesianGrid, Scatter, ScatterChart, XAxis, YAxis } from 'recharts';
import type { ShownScatter } from '../../../contracts/inspect.ts';
import { POSE_CLASSES } from '../../../core/head-geometry/angles.ts';
import { markerOutline } from '../../../core/report/markers.ts';
import { Heading } from '../../app/facts.tsx';
import { capitalised, percent } from '../../app/format.ts';
import { MarkerIcon } from '../../canvas/marker-icon.tsx';
import { POSE_LOOKS } from '../../canvas/pose-looks.ts';
import { AXIS, axisTitle, GRID } from '../../charts/chart-style.ts';

const PAIRS = { '1 and 2': [0, 1], '1 and 3': [0, 2], '2 and 3': [1, 2] } as const;
const WHOLE_DEVIATIONS = { domain: [Math.floor, Math.ceil] as const, allowDecimals: false, tickCount: 9 };
type Pair = keyof typeof PAIRS;

function Plot({
  title,
  scatter: { points, shares },
  pair,
}: {
  title: string;
  scatter: ShownScatter;
  pair: Pair;
}): ReactElement {
  const [across, up] = PAIRS[pair];
  const axisName = (component: number): string =>
    `Component ${component + 1} (${percent(shares[component] ?? 0, 1)})`;
  const byClass = Map.groupBy(points, ({ poseClass }) => poseClass);
  return (
    <figure>
      <Text component="figcaption" size="xs" fw={600} ta="center">
        {title}
      </Text>
      <ScatterChart
        responsive
        width="100%"
        height={280}
        aria-label={`${title} on components ${pair}`}
        margin={{ top: 6, right: 10, bottom: 12 }}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...AXIS}
          type="number"
          dataKey="x"
          {...WHOLE_DEVIATIONS}
          label={axisTitle(axisName(across), 'x')}
        />
        <YAxis
          {...AXIS}
          type="number"
          dataKey="y"
          {...WHOLE_DEVIATIONS}
          width={44}
          label={axisTitle(axisName(up), 'y')}
        />
        {[...byClass].map(([name, members]) => (
          <Scatter
            key={name}
            isAnimationActive={false}
            data={members.map(({ components }) => ({ x: components[across], y: components[up] }))}
            shape={({ cx, cy }) => (
              <path
                data-class={name}
                transform={`translate(${cx} ${cy}) scale(2.6)`}
                d={markerOutline(POSE_LOOKS[name].marker)}
                fill={POSE_LOOKS[name].colour}
                opacity={0.75}
              />
            )}
          />
        ))}
      </ScatterChart>
    </figure>
  );
}

export default function ComponentPlots({
  shapes,
  textures,
}: Record<'shapes' | 'textures', ShownScatter>): ReactElement {
  const [pair, setPair] = useState<Pair>('1 and 2');
  const present = POSE_CLASSES.filter((name) => shapes.points.some(({ poseClass }) => poseClass === name));
  return (
    <section className="section" aria-label="Principal components">
      <Heading>Training faces on their principal components</Heading>
      <Group gap="sm" fz="xs">
        <SegmentedControl<Pair>
          aria-label="Components"
          data={Object.keys(PAIRS) as Pair[]}
          value={pair}
          onChange={setPair}
        />
        {present.map((name) => (
          <span key={name}>
            <MarkerIcon {...POSE_LOOKS[name]} /> {capitalised(name)}
          </span>
        ))}
      </Group>
      <div className="component-plots">
        <Plot title="Shapes" scatter={shapes} pair={pair} />
        <Plot title="Textures" scatter={textures} pair={pair} />
      </div>
    </section>
  );
}
