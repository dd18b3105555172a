import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { ReportPlot } from '../../core/report/report.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import { ChartMarker, lineStroke } from './chart-marker.tsx';
import { AXIS, axisTitle, GRID, TOOLTIP } from './chart-style.ts';

/** Error against the number of images adapted on. `looks` has one for each series. */
export function LearningChart({
  plot,
  looks,
}: {
  plot: ReportPlot;
  looks: readonly MarkerStyle[];
}): ReactElement {
  const { caption, counts, countTitle, errorTitle, series } = plot;
  return (
    <LineChart
      responsive
      width="100%"
      height="100%"
      data={counts.map((count, row) => ({ count, row }))}
      aria-label={caption}
      margin={{ top: 8, right: 20, bottom: 14 }}
    >
      <CartesianGrid {...GRID} />
      <XAxis {...AXIS} dataKey="count" type="category" label={axisTitle(countTitle, 'x')} />
      <YAxis {...AXIS} width={60} domain={['auto', 'auto']} label={axisTitle(errorTitle, 'y')} />
      <Tooltip
        {...TOOLTIP}
        formatter={(error) => Number(error).toFixed(3)}
        labelFormatter={(count) => `τ = ${Number(count)}`}
      />
      {series.map(({ name, dotted, values }, order) => (
        <Line
          key={name}
          name={name}
          dataKey={({ row }: { row: number }) => values[row]}
          {...lineStroke(looks[order]!, dotted)}
          dot={({ cx, cy, index }) => <ChartMarker key={index} markerStyle={looks[order]!} x={cx} y={cy} />}
        />
      ))}
    </LineChart>
  );
}
