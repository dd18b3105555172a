/** Lays a figure out as SVG elements, which the screen hands to React and a report writes as XML. */
import { scaleLinear, type ScaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { Box } from '../shapes/shape.ts';
import { valueText, type Axis, type Figure, type Series } from './figure.ts';
import { markerOutline } from './markers.ts';
import { textWidth, wrapText } from './wrap-text.ts';

/** Attributes are named in camel case. A child that is a string is text, and never markup. */
export interface SvgNode {
  tag: string;
  attributes: Record<string, string | number | undefined>;
  children: (SvgNode | string)[];
}

export interface Drawing {
  /** Its axes and text are in `currentColor`, so that it suits any theme. */
  root: SvgNode;
  height: number;
  /** The area between the axes. */
  plot: Box;
  /** Where each of the first series' x values lies. */
  columns: number[];
}

type Scale = ScaleLinear<number, number>;

export const MARGIN = { left: 56, right: 20, bottom: 36 };
const FONT_SIZE = 11;
const LINE_SPACING = 1.3;
/** A lower-case letter's width for each unit of font size, generously. */
const LETTER_WIDTH = 0.58;
const TICK_SPACING = { x: 60, y: 32 };
const STEPS_BETWEEN_CURVE_MARKERS = 10;
const MAX_BAR_WIDTH = 44;
const CENTRED = { textAnchor: 'middle' };

export function svgNode(
  tag: string,
  attributes: SvgNode['attributes'],
  children: SvgNode['children'] = [],
): SvgNode {
  return { tag, attributes, children };
}

/** Text that wraps within `width`. `y` is its top. */
export function paragraph(
  text: string,
  { x, y, width }: Omit<Box, 'height'>,
  fontSize = FONT_SIZE,
): { lines: SvgNode[]; width: number; height: number } {
  const letter = LETTER_WIDTH * fontSize;
  const step = Math.round(LINE_SPACING * fontSize);
  const lines = wrapText(text, width / letter);
  return {
    lines: lines.map((part, i) => svgNode('text', { x, y: y + fontSize + i * step, fontSize }, [part])),
    width: letter * Math.max(0, ...lines.map((part) => textWidth(part))),
    height: Math.max(1, lines.length) * step,
  };
}

function marker(
  { markerStyle: { marker: shape, colour } }: Series,
  x: number,
  y: number,
  size = 3.6,
): SvgNode {
  const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size})`;
  return svgNode('path', { d: markerOutline(shape), transform, fill: colour });
}

function stroke({ markerStyle, dotted }: Series, d: string): SvgNode {
  return svgNode('path', {
    d,
    fill: 'none',
    stroke: markerStyle.colour,
    strokeWidth: dotted ? 2.4 : 2,
    strokeLinecap: 'round',
    strokeLinejoin: 'round',
    strokeDasharray: dotted ? '0.1 5' : undefined,
  });
}

/** The legend flows in rows above the axes, where no curve can run through it. */
function legend({ kind, series }: Figure, width: number): { nodes: SvgNode[]; height: number } {
  const key = kind === 'scatter' ? 12 : 30;
  let [x, y, height] = [0, 0, 0];
  const nodes = (kind === 'bar' ? [] : series).map((one) => {
    const name = paragraph(one.name, { x: key, y: 0, width: width - key });
    if (x > 0 && x + key + name.width > width) [x, y] = [0, height + 2];
    const transform = `translate(${x} ${y})`;
    x += key + name.width + 10;
    height = Math.max(height, y + name.height);
    const sample = kind === 'scatter' ? [] : [stroke(one, 'M2 7h21')];
    return svgNode('g', { transform }, [...sample, marker(one, (key - 5) / 2 + 0.5, 7), ...name.lines]);
  });
  return { nodes, height };
}

function scaleFor({ covers = [] }: Axis, values: number[], range: [number, number]): Scale {
  const all = [...covers, ...values];
  return scaleLinear([Math.min(...all), Math.max(...all)], range);
}

function tickText({ categories, unit = '' }: Axis, value: number): string {
  return categories?.[value] ?? String(value).replace('-', '−') + unit;
}

/** Leaves out the ticks whose labels would touch the one before. */
function uncrowded(ticks: number[], axis: Axis, scale: Scale): number[] {
  let end = -Infinity;
  return ticks.filter((tick) => {
    const half = (LETTER_WIDTH * FONT_SIZE * textWidth(tickText(axis, tick))) / 2;
    if (scale(tick) - half < end) return false;
    end = scale(tick) + half + 4;
    return true;
  });
}

function axes(figure: Figure, plot: Box, x: Scale, y: Scale): SvgNode[] {
  const { kind, series, threshold } = figure;
  const [left, right, top, bottom] = [plot.x, plot.x + plot.width, plot.y, plot.y + plot.height];
  const atPoints = kind === 'line' || kind === 'bar';
  const allTicks = atPoints
    ? series[0]!.points.map(([value]) => value)
    : x.ticks(plot.width / TICK_SPACING.x);
  const xTicks = uncrowded(allTicks, figure.x, x);
  const yTicks = y.ticks(plot.height / TICK_SPACING.y);
  const vertical = (value: number): string => `M${x(value)} ${top}V${bottom}`;
  const grid = [
    ...(kind === 'bar' ? [] : xTicks).map(vertical),
    ...yTicks.map((tick) => `M${left} ${y(tick)}H${right}`),
  ];
  const rule = (d: string, attributes = {}): SvgNode =>
    svgNode('path', { d, fill: 'none', stroke: 'currentColor', ...attributes });
  const text = (content: string, attributes: SvgNode['attributes']): SvgNode =>
    svgNode('text', attributes, [content]);
  return [
    rule(grid.join(''), { strokeOpacity: 0.18 }),
    rule(`M${left} ${top}V${bottom}H${right}`),
    ...(threshold === undefined
      ? []
      : [
          rule(vertical(threshold), { strokeDasharray: '4 4' }),
          text('Failure', { x: x(threshold) + 4, y: bottom - 5 }),
        ]),
    ...xTicks.map((tick) => text(tickText(figure.x, tick), { x: x(tick), y: bottom + 16, ...CENTRED })),
    ...yTicks.map((tick) =>
      text(tickText(figure.y, tick), { x: left - 7, y: y(tick) + 4, textAnchor: 'end' }),
    ),
    text(figure.x.title, { x: (left + right) / 2, y: bottom + 32, ...CENTRED }),
    text(figure.y.title, { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, ...CENTRED }),
  ];
}

function marks(figure: Figure, series: Series, x: Scale, y: Scale): SvgNode[] {
  const points = series.points.flatMap(([across, up]) => (up === null ? [] : { across, up }));
  if (figure.kind === 'scatter') return points.map(({ across, up }) => marker(series, x(across), y(up), 2.6));
  if (figure.kind === 'bar') {
    const width = Math.min(MAX_BAR_WIDTH, 0.8 * (x(1) - x(0)));
    const fill = series.markerStyle.colour;
    return points.flatMap(({ across, up }) => [
      svgNode('rect', { x: x(across) - width / 2, y: y(up), width, height: y(0) - y(up), rx: 2, fill }),
      svgNode('text', { x: x(across), y: y(up) - 4, ...CENTRED }, [valueText(figure.y, up)]),
    ]);
  }
  const path = line<Series['points'][number]>(
    ([across]) => x(across),
    ([, up]) => y(up!),
  ).defined(([, up]) => up !== null);
  // The markers of curves are staggered, so that curves which coincide can still be told apart.
  const offset = 3 * figure.series.indexOf(series);
  const marked = points.filter(
    (_, i) => figure.kind === 'line' || (i + offset) % STEPS_BETWEEN_CURVE_MARKERS === 0,
  );
  return [
    stroke(series, path(series.points) ?? ''),
    ...marked.map(({ across, up }) => marker(series, x(across), y(up))),
  ];
}

/** The drawing grows beyond `height` if its legend would leave the plot less than `minPlotHeight`. */
export function drawFigure(figure: Figure, width: number, height: number, minPlotHeight: number): Drawing {
  const { kind, series } = figure;
  const key = legend(figure, width);
  const top = key.height + (kind === 'bar' ? 16 : 10);
  const bottom = Math.max(top + minPlotHeight, height - MARGIN.bottom);
  const plot = { x: MARGIN.left, y: top, width: width - MARGIN.left - MARGIN.right, height: bottom - top };
  const points = series.flatMap((one) => one.points);
  const xs = points.flatMap(([across]) => (kind === 'bar' ? [across - 0.5, across + 0.5] : across));
  const x = scaleFor(figure.x, xs, [plot.x, plot.x + plot.width]);
  const y = scaleFor(
    figure.y,
    points.flatMap(([, up]) => up ?? []),
    [bottom, top],
  ).nice(plot.height / TICK_SPACING.y);
  if (kind === 'scatter') x.nice(plot.width / TICK_SPACING.x);
  // Dotted lines go on top, so that a solid line in the same place does not hide them.
  const layers = series
    .toSorted((a, b) => Number(a.dotted ?? false) - Number(b.dotted ?? false))
    .map((one) =>
      svgNode(
        'g',
        { 'data-series': one.name, opacity: kind === 'scatter' ? 0.8 : undefined },
        marks(figure, one, x, y),
      ),
    );
  return {
    root: svgNode('g', { fill: 'currentColor', fontSize: FONT_SIZE }, [
      ...key.nodes,
      ...axes(figure, plot, x, y),
      ...layers,
    ]),
    height: bottom + MARGIN.bottom,
    plot,
    columns: series[0]?.points.map(([across]) => x(across)) ?? [],
  };
}
