import type { ReactElement } from 'react';
import type { LineProps } from 'recharts';
import { markerOutline, type MarkerStyle } from '../../core/report/markers.ts';

export function ChartMarker({
  markerStyle,
  x,
  y,
}: {
  markerStyle: MarkerStyle;
  x?: number;
  y?: number;
}): ReactElement {
  return (
    <path
      d={markerOutline(markerStyle.marker)}
      transform={`translate(${x} ${y}) scale(3.6)`}
      fill={markerStyle.colour}
    />
  );
}

type Stroke = Pick<
  LineProps,
  'stroke' | 'strokeWidth' | 'strokeDasharray' | 'strokeLinecap' | 'isAnimationActive'
>;

export function lineStroke({ colour }: MarkerStyle, dotted: boolean | undefined): Stroke {
  return {
    stroke: colour,
    strokeWidth: 2,
    strokeDasharray: dotted ? '0.1 5' : undefined,
    strokeLinecap: 'round',
    isAnimationActive: false,
  };
}
