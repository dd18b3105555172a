import type { ReactElement } from 'react';
import { Bar, BarChart, LabelList, XAxis, YAxis } from 'recharts';
import { percent } from '../app/format.ts';
import { AXIS } from './chart-style.ts';

export default function StageBars({ errors }: { errors: readonly number[] }): ReactElement {
  const stages = errors.map((nme, index) => ({ stage: `Stage ${index + 1}`, nme }));
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      data={stages}
      aria-label="Training NME after each stage"
      margin={{ top: 18 }}
    >
      <XAxis {...AXIS} dataKey="stage" />
      <YAxis hide />
      <Bar
        dataKey="nme"
        fill="var(--mantine-primary-color-filled)"
        maxBarSize={44}
        radius={[3, 3, 0, 0]}
        isAnimationActive={false}
      >
        <LabelList {...AXIS.tick} dataKey="nme" position="top" formatter={(nme) => percent(Number(nme))} />
      </Bar>
    </BarChart>
  );
}
