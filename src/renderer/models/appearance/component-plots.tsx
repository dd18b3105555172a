import { SegmentedControl } from '@mantine/core';
import { useState, type ReactElement } from 'react';
import { POSE_CLASSES } from '../../../core/head-geometry/angles.ts';
import type { ShownScatter } from '../../../core/models/interface/inspection.ts';
import type { Axis, Figure, Series } from '../../../core/report/figure.ts';
import { capitalised, percent } from '../../../core/wording.ts';
import { Heading } from '../../app/layout.tsx';
import { classStyle } from '../../canvas/class-styles.ts';
import { CaptionedChart } from '../../charts/chart.tsx';

const PAIRS = { '1 and 2': [0, 1], '1 and 3': [0, 2], '2 and 3': [1, 2] } as const;
type Pair = keyof typeof PAIRS;

function scatterFigure(caption: string, { points, shares }: ShownScatter, pair: Pair): Figure {
  const [across, up] = PAIRS[pair];
  const axis = (component: number): Axis => ({
    title: `Component ${component + 1} (${percent(shares[component] ?? 0, 1)})`,
  });
  const series = POSE_CLASSES.map((name): Series => ({
    name: capitalised(name),
    markerStyle: classStyle(POSE_CLASSES, name),
    points: points
      .filter(({ poseClass }) => poseClass === name)
      .map(({ components }) => [components[across] ?? 0, components[up] ?? 0]),
  })).filter((one) => one.points.length > 0);
  return { name: caption, caption, kind: 'scatter', x: axis(across), y: axis(up), series };
}

export function ComponentPlots({
  shapes,
  textures,
}: Record<'shapes' | 'textures', ShownScatter>): ReactElement {
  const [pair, setPair] = useState<Pair>('1 and 2');
  return (
    <section className="section" aria-label="Principal components">
      <Heading>Training faces on their principal components</Heading>
      <SegmentedControl<Pair>
        aria-label="Components"
        style={{ alignSelf: 'start' }}
        data={Object.keys(PAIRS) as Pair[]}
        value={pair}
        onChange={setPair}
      />
      <div className="component-plots">
        <CaptionedChart figure={scatterFigure('Shapes', shapes, pair)} height={310} />
        <CaptionedChart figure={scatterFigure('Textures', textures, pair)} height={310} />
      </div>
    </section>
  );
}
