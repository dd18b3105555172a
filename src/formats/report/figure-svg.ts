import { scaleLinear, type ScaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { Report, ReportFigure, ReportLine, ReportPlot } from '../../core/report/report.ts';
import { formatAttributes } from '../labels/xml.ts';
import { wrapText } from './layout.ts';
import { markupText } from './markup.ts';

const WIDTH = 560;
const PLOT = { left: 62, right: 540, top: 42, bottom: 342 };
const LINE_SPACING = 1.3;
/** A lower-case letter's width for each unit of font size, generously. */
const LETTER_WIDTH = 0.56;
const INK = '#222';
const GRID = '#e2e2e2';

type Attributes = Parameters<typeof formatAttributes>[0];

function shape(name: string, attributes: Attributes): string {
  return `<${name}${formatAttributes(attributes)}/>`;
}

function text(content: string, attributes: Attributes): string {
  return `<text${formatAttributes(attributes)}>${markupText(content)}</text>`;
}

/** Text that wraps at the axes' right end. `y` is its first baseline. */
function paragraph(content: string, x: number, y: number, size: number): { svg: string; height: number } {
  const lines = wrapText(content, (PLOT.right - x) / (LETTER_WIDTH * size));
  const step = Math.round(LINE_SPACING * size);
  return {
    svg: lines.map((part, i) => text(part, { x, y: y + i * step, 'font-size': size })).join('\n'),
    height: lines.length * step,
  };
}

function strokeOf({ colour, dotted }: ReportLine): Attributes {
  return {
    fill: 'none',
    stroke: colour,
    'stroke-width': dotted ? 2.6 : 1.8,
    'stroke-linecap': 'round',
    'stroke-linejoin': 'round',
    'stroke-dasharray': dotted ? '0.1 5' : undefined,
  };
}

/** Where an axis is marked, and with what. */
type Ticks = [at: number, label: string][];

interface Drawing {
  caption: string;
  xTitle: string;
  yTitle: string;
  xTicks: Ticks;
  yTicks: Ticks;
  series: (ReportLine & { points: [number, number][] })[];
}

function ticksOf(scale: ScaleLinear<number, number>, count?: number): Ticks {
  return scale.ticks(count).map((tick) => [scale(tick), scale.tickFormat(count)(tick)]);
}

function figureDrawing({ caption, errorTitle, series }: ReportFigure): Drawing {
  const end = Math.max(0, ...series.map(({ curve }) => curve.errors.at(-1) ?? 0));
  const x = scaleLinear([0, end], [PLOT.left, PLOT.right]);
  const y = scaleLinear([0, 1], [PLOT.bottom, PLOT.top]);
  return {
    caption,
    xTitle: errorTitle,
    yTitle: 'Share of faces',
    xTicks: ticksOf(x),
    yTicks: ticksOf(y, 5),
    series: series.map(({ curve: { errors, shares }, ...look }) => ({
      ...look,
      points: errors.map((error, step) => [x(error), y(shares[step]!)]),
    })),
  };
}

function plotDrawing({ caption, countTitle, errorTitle, counts, series }: ReportPlot): Drawing {
  const errors = series.flatMap(({ values }) => values);
  const x = scaleLinear([0, counts.length - 1], [PLOT.left, PLOT.right]);
  const y = scaleLinear(
    [0.98 * Math.min(...errors), 1.02 * Math.max(...errors)],
    [PLOT.bottom, PLOT.top],
  ).nice(5);
  return {
    caption,
    xTitle: countTitle,
    yTitle: errorTitle,
    xTicks: counts.map((count, step) => [x(step), String(count)]),
    yTicks: ticksOf(y, 5),
    series: series.map(({ values, ...look }) => ({
      ...look,
      points: values.map((error, step) => [x(step), y(error)]),
    })),
  };
}

/** Each of a report's figures, by its files' name, with `notes` in small print beneath it. */
export function figureSvgs({ figures, plot }: Report, notes: readonly string[]): Map<string, string> {
  const svgs = new Map(figures.map((figure) => [figure.name, drawingSvg(figureDrawing(figure), notes)]));
  return plot ? svgs.set(plot.name, drawingSvg(plotDrawing(plot), notes)) : svgs;
}

/** On white. The legend lies under the axes, where no curve can run through it. */
function drawingSvg(
  { caption, xTitle, yTitle, xTicks, yTicks, series }: Drawing,
  notes: readonly string[],
): string {
  const { left, right, top, bottom } = PLOT;
  const centred = { 'text-anchor': 'middle' };
  let height = bottom + 62;
  const legend = series.flatMap((one) => {
    const name = paragraph(one.name, left + 40, height, 12);
    const sample = shape('path', { d: `M${left} ${height - 4}h31`, ...strokeOf(one) });
    height += name.height + 3;
    return [sample, name.svg];
  });
  const smallPrint = paragraph(notes.join(' '), left, height, 9);
  height += smallPrint.height;
  const parts = [
    `<title>${markupText(caption)}</title>`,
    `<desc>${markupText(notes.join(' '))}</desc>`,
    shape('rect', { width: WIDTH, height, fill: '#fff' }),
    text(caption, { x: left, y: 25, 'font-size': 14, 'font-weight': 'bold' }),
    ...xTicks.flatMap(([x, label]) => [
      shape('line', { x1: x, x2: x, y1: top, y2: bottom, stroke: GRID }),
      text(label, { x, y: bottom + 17, ...centred }),
    ]),
    ...yTicks.flatMap(([y, label]) => [
      shape('line', { x1: left, x2: right, y1: y, y2: y, stroke: GRID }),
      text(label, { x: left - 8, y: y + 4, 'text-anchor': 'end' }),
    ]),
    shape('path', { d: `M${left} ${top}V${bottom}H${right}`, fill: 'none', stroke: INK }),
    text(xTitle, { x: (left + right) / 2, y: bottom + 38, ...centred }),
    text(yTitle, { transform: `translate(20 ${(top + bottom) / 2}) rotate(-90)`, ...centred }),
    // Dots go on top, so that curves which coincide both show.
    ...series
      .toSorted((a, b) => Number(a.dotted ?? false) - Number(b.dotted ?? false))
      .map((one) => shape('path', { d: line()(one.points) ?? '', ...strokeOf(one) })),
    ...legend,
    smallPrint.svg,
  ];
  const frame = formatAttributes({
    xmlns: 'http://www.w3.org/2000/svg',
    width: WIDTH,
    height,
    viewBox: `0 0 ${WIDTH} ${height}`,
    role: 'img',
    fill: INK,
    'font-family': 'Helvetica, Arial, sans-serif',
    'font-size': 12,
  });
  return `<svg${frame}>\n${parts.join('\n')}\n</svg>\n`;
}
