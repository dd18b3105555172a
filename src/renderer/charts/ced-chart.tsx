import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis, ZIndexLayer } from 'recharts';
import type { CedCurve } from '../../core/metrics/error-distribution.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import { ChartMarker, lineStroke } from './chart-marker.tsx';
import { AXIS, axisTitle, GRID, TOOLTIP } from './chart-style.ts';
import { RangeBrush, ErrorRangeSlider, type RangePickerProps } from './range-picker.tsx';

const STEPS_BETWEEN_MARKERS = 10;
const STEPS_BETWEEN_TICKS = 25;
const Y_AXIS_WIDTH = 60;
const RIGHT_MARGIN = 20;
/** Over the lines and their dots, which would take the pointer. */
const BRUSH_LAYER = 1500;

export interface CedSeries {
  key: string;
  name: string;
  markerStyle: MarkerStyle;
  curve: CedCurve;
  dotted?: boolean;
}

interface Props {
  title: string;
  /** All on the same error steps. */
  series: readonly CedSeries[];
  errorTitle: string;
  formatError: (error: number) => string;
  /** The error above which a fit has failed. */
  threshold?: number;
  /** Lets the user pick a range of errors. The chart must then be in a flex column. */
  picking?: RangePickerProps;
}

const shortPercent = (share: number): string => `${Number((100 * share).toFixed(1))}%`;

/** Cumulative error distributions: the higher a curve, the better. */
export function CedChart({
  title,
  series,
  errorTitle,
  formatError,
  threshold,
  picking,
}: Props): ReactElement {
  const errors = series[0]?.curve.errors ?? [];
  const steps = errors.map((error, step) => ({ error, step }));
  const chart = (
    <LineChart
      responsive
      width="100%"
      height="100%"
      data={steps}
      aria-label={title}
      margin={{ top: 8, right: RIGHT_MARGIN, bottom: 14 }}
    >
      <CartesianGrid {...GRID} />
      <XAxis
        {...AXIS}
        dataKey="error"
        type="number"
        domain={[0, 'dataMax']}
        ticks={errors.filter((_, step) => step % STEPS_BETWEEN_TICKS === 0)}
        tickFormatter={formatError}
        label={axisTitle(errorTitle, 'x')}
      />
      <YAxis
        {...AXIS}
        width={Y_AXIS_WIDTH}
        domain={[0, 1]}
        tickFormatter={shortPercent}
        label={axisTitle('Share of faces', 'y')}
      />
      {threshold !== undefined && <ReferenceLine x={threshold} stroke={AXIS.stroke} strokeDasharray="4 4" />}
      <Tooltip
        {...TOOLTIP}
        formatter={(share) => shortPercent(Number(share))}
        labelFormatter={(error) => `Within ${formatError(Number(error))}`}
      />
      {series.map(({ key, name, markerStyle, curve, dotted }, order) => (
        <Line
          key={key}
          name={name}
          dataKey={({ step }: { step: number }) => curve.shares[step]}
          {...lineStroke(markerStyle, dotted)}
          // Staggered, so that curves which coincide still show both markers.
          dot={({ cx, cy, index }) =>
            (index + 3 * order) % STEPS_BETWEEN_MARKERS === 0 && (
              <ChartMarker key={index} markerStyle={markerStyle} x={cx} y={cy} />
            )
          }
        />
      ))}
      {picking && (
        <ZIndexLayer zIndex={BRUSH_LAYER}>
          <RangeBrush {...picking} errors={errors} />
        </ZIndexLayer>
      )}
    </LineChart>
  );
  if (!picking) return chart;
  return (
    <>
      <div className="column">{chart}</div>
      <ErrorRangeSlider
        {...picking}
        errors={errors}
        format={formatError}
        margins={[Y_AXIS_WIDTH - 4, RIGHT_MARGIN - 4]}
      />
    </>
  );
}
