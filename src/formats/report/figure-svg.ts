import { scaleLinear } from 'd3-scale';
import { line } from 'd3-shape';
import type { ReportFigure } from '../../core/experiment/report.ts';
import { formatAttributes } from '../labels/xml.ts';
import { markupText } from './markup.ts';

const WIDTH = 560;
const PLOT = { left: 62, right: 540, top: 42, bottom: 342 };
const LEGEND_LINE = 19;
const INK = '#222';
const GRID = '#e2e2e2';

type Attributes = Parameters<typeof formatAttributes>[0];

function shape(name: string, attributes: Attributes): string {
  return `<${name}${formatAttributes(attributes)}/>`;
}

function text(content: string, attributes: Attributes): string {
  return `<text${formatAttributes(attributes)}>${markupText(content)}</text>`;
}

function strokeOf({ colour, dotted }: ReportFigure['series'][number]): Attributes {
  return {
    fill: 'none',
    stroke: colour,
    'stroke-width': dotted ? 2.6 : 1.8,
    'stroke-linecap': 'round',
    'stroke-linejoin': 'round',
    'stroke-dasharray': dotted ? '0.1 5' : undefined,
  };
}

/** A CED figure on white. Its legend lies under the axes, where no curve can run through it. */
export function figureSvg({ caption, errorTitle, series }: ReportFigure): string {
  const { left, right, top, bottom } = PLOT;
  const x = scaleLinear(
    [0, Math.max(0, ...series.map(({ curve }) => curve.errors.at(-1) ?? 0))],
    [left, right],
  );
  const y = scaleLinear([0, 1], [bottom, top]);
  const centred = { 'text-anchor': 'middle' };
  const legendTop = bottom + 62;
  const height = legendTop + series.length * LEGEND_LINE;
  const parts = [
    `<title>${markupText(caption)}</title>`,
    shape('rect', { width: WIDTH, height, fill: '#fff' }),
    text(caption, { x: left, y: 25, 'font-size': 14, 'font-weight': 'bold' }),
    ...x
      .ticks()
      .flatMap((tick) => [
        shape('line', { x1: x(tick), x2: x(tick), y1: top, y2: bottom, stroke: GRID }),
        text(x.tickFormat()(tick), { x: x(tick), y: bottom + 17, ...centred }),
      ]),
    ...y
      .ticks(5)
      .flatMap((tick) => [
        shape('line', { x1: left, x2: right, y1: y(tick), y2: y(tick), stroke: GRID }),
        text(y.tickFormat(5)(tick), { x: left - 8, y: y(tick) + 4, 'text-anchor': 'end' }),
      ]),
    shape('path', { d: `M${left} ${top}V${bottom}H${right}`, fill: 'none', stroke: INK }),
    text(errorTitle, { x: (left + right) / 2, y: bottom + 38, ...centred }),
    text('Share of faces', { transform: `translate(20 ${(top + bottom) / 2}) rotate(-90)`, ...centred }),
    // Dots go on top, so that curves which coincide both show.
    ...series
      .toSorted((a, b) => Number(a.dotted ?? false) - Number(b.dotted ?? false))
      .map((one) => {
        const { errors, shares } = one.curve;
        const path = line()(errors.map((error, step) => [x(error), y(shares[step]!)]));
        return shape('path', { d: path ?? '', ...strokeOf(one) });
      }),
    ...series.flatMap((one, order) => {
      const level = legendTop + order * LEGEND_LINE;
      return [
        shape('path', { d: `M${left} ${level - 4}h31`, ...strokeOf(one) }),
        text(one.name, { x: left + 40, y: level }),
      ];
    }),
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
