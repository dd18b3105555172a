import { expect, test } from 'vitest';
import { yawFigure } from '../../../src/core/report/comparison-figures.ts';
import { drawFigure } from '../../../src/core/report/draw-figure.ts';

const flatten = (node) => (typeof node === 'string' ? [node] : [node, ...node.children.flatMap(flatten)]);
const step = (yaw, means) => ({ yaw, faces: 1, means, failureRates: means.map(() => 0) });
const sources = (names) => names.map((name) => ({ name, kind: 'imported', scores: undefined }));

function draw(names, steps, width = 476, failures = false) {
  const drawing = drawFigure(yawFigure(sources(names), steps, 'nme', failures), width, 260, 90);
  const nodes = flatten(drawing.root);
  const series = nodes.filter((node) => node.attributes?.['data-series']);
  return { ...drawing, series, texts: nodes.filter((node) => typeof node === 'string') };
}

test('a point lies where its values say, and a missing value leaves a gap', () => {
  const { plot, series, columns } = draw(
    ['a'],
    [step(-30, [0.04]), step(0, [0.02]), step(15, []), step(30, [0])],
  );
  const at = (across, up) => `${plot.x + across * plot.width},${plot.y + (1 - up) * plot.height}`;
  const [line, ...markers] = series[0].children;
  expect(line.attributes.d).toBe(`M${at(0, 1)}L${at(0.5, 0.5)}M${at(1, 0)}Z`);
  expect(markers).toHaveLength(3);
  expect(columns).toEqual([0, 0.5, 0.75, 1].map((across) => plot.x + across * plot.width));
});

test.each([false, true])('one point of value 0 can be drawn (failures: %s)', (failures) => {
  expect(JSON.stringify(draw(['a'], [step(0, [0])], 476, failures).root)).not.toMatch(/NaN|Infinity/);
});

test('a narrow figure drops tick labels that would touch', () => {
  const steps = Array.from({ length: 13 }, (_, i) => step(15 * i - 90, [0.01]));
  const labels = (width) => draw(['a'], steps, width).texts.filter((text) => text.endsWith('°'));
  expect(labels(900)).toHaveLength(13);
  expect(labels(300).length).toBeLessThan(8);
});

test('long names keep every letter, and make the drawing taller and not the plot flatter', () => {
  const names = Array.from('abcdef', (letter) => letter.repeat(200));
  const { plot, height, texts } = draw(names, [step(0, Array(6).fill(0.01))]);
  expect(texts.join('')).toContain(names.join(''));
  expect(plot.height).toBe(90);
  expect(height).toBeGreaterThan(plot.y + 90);
});

test('twelve runs have a style each', () => {
  const { series } = yawFigure(sources(Array.from('abcdefghijkl')), [], 'nme');
  expect(new Set(series.map(({ markerStyle, dotted }) => JSON.stringify([markerStyle, dotted]))).size).toBe(
    12,
  );
});
