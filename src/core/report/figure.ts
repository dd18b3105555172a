import type { CedCurve } from '../metrics/error-distribution.ts';
import type { MarkerStyle } from './markers.ts';

export interface Axis {
  title: string;
  /** Written after each value, such as `%`. */
  unit?: string;
  /** The decimals of a value that is read out, or written on a bar. */
  digits?: number;
  /** Values that the axis covers even if the data do not. */
  covers?: number[];
  /** Names for the values 0, 1, 2 and so on. */
  categories?: string[];
}

export interface SeriesStyle {
  name: string;
  markerStyle: MarkerStyle;
  dotted?: boolean;
}

export interface Series extends SeriesStyle {
  /** A y of null leaves a gap. Except in a scatter plot, all series have the same x values in rising order. */
  points: [x: number, y: number | null][];
}

/** A chart as plain values. `drawFigure` draws it, for the screen and for an exported report alike. */
export interface Figure {
  /** Its files' name, without the extension. */
  name: string;
  caption: string;
  /** A curve has many points and marks a few of them. A line marks every point. */
  kind: 'curve' | 'line' | 'scatter' | 'bar';
  x: Axis;
  y: Axis;
  series: Series[];
  /** The x beyond which a fit has failed, drawn as a dashed line. */
  threshold?: number;
  /** For each x value, the heading of the read-out that the pointer or the keyboard calls up. */
  readouts?: string[];
}

export function valueText({ digits = 2, unit = '' }: Axis, value: number | null): string {
  return value === null ? '–' : value.toFixed(digits) + unit;
}

/** Cumulative error distributions, which must all have the same error steps. */
export function cedFigure(
  head: Pick<Figure, 'name' | 'caption' | 'x' | 'threshold'>,
  series: (SeriesStyle & { curve: CedCurve })[],
): Figure {
  return {
    ...head,
    kind: 'curve',
    y: { title: 'Share of faces', unit: '%', digits: 1, covers: [0, 100] },
    series: series.map(({ curve: { errors, shares }, ...style }) => ({
      ...style,
      points: errors.map((error, step) => [error, 100 * shares[step]!]),
    })),
    readouts: series[0]!.curve.errors.map((error) => `Within ${valueText(head.x, error)}`),
  };
}
