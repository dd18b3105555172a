import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { SaxesParser } from 'saxes';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { cedFigure } from '../../../src/core/report/figure.ts';
import { wrapText } from '../../../src/core/report/wrap-text.ts';
import { columnChunks } from '../../../src/formats/report/layout.ts';
import { reportFiles } from '../../../src/formats/report/report-files.ts';
import { tableLatex } from '../../../src/formats/report/tables.ts';
import { scratch } from '../../support/scratch.ts';

const NAME = "O'Neil & <b>";
const curve = (shares: number[]) => ({ errors: [0, 1, 2], shares });
const files = await reportFiles({
  title: NAME,
  facts: [[NAME, NAME]],
  filter: 'Split: test',
  notes: [`${NAME} was left out.`],
  tables: [
    {
      name: 'table',
      caption: `Table 2. ${NAME}`,
      corner: 'τ',
      columns: [NAME, 'faces'],
      rows: [
        { label: '=1+1', values: [-1.23456, 12], marked: [0] },
        { label: '[a]_100% \\input{x}\n\n', values: [null, 3], marked: [] },
      ],
      digits: 2,
      wholeColumns: 1,
    },
  ],
  figures: [
    cedFigure({ name: 'figure', caption: `${NAME}\u0007`, x: { title: NAME } }, [
      {
        name: `${NAME}\u0007`,
        markerStyle: { colour: '#00ff00', marker: 'square' },
        dotted: true,
        curve: curve([0, 0.2, 1]),
      },
      { name: 'other', markerStyle: { colour: '#ff0000', marker: 'triangle' }, curve: curve([0, 0.9, 1]) },
    ]),
  ],
});
const text = (name: string) => files.get(name) as string;

test('names stay text in the page and the figure', () => {
  expect(text('report.html')).not.toMatch(/<b>|<script|src=|href=/);
  expect(text('report.html')).toContain('<td><strong>-1.23</strong></td><td>12</td>');
  const texts = [];
  const parser = new SaxesParser();
  parser.on('text', (found) => texts.push(found.trim()));
  parser.write(text('figure.svg')).close();
  expect(texts.filter((found) => found === NAME)).toHaveLength(4);
});

test('a CSV keeps every digit and runs no formula', () => {
  expect(Papa.parse(text('table.csv')).data.slice(0, 2)).toEqual([
    ['τ', NAME, 'faces', 'Notes'],
    ["'=1+1", '-1.23456', '12', `Frames chosen: Split: test. ${NAME} was left out.`],
  ]);
});

test('LaTeX obeys nothing in a name', () => {
  const latex = text('table.tex');
  expect(latex).toContain(String.raw`\caption{O'Neil \& \textless{}b\textgreater{}}`);
  expect(latex).toContain(String.raw`=1+1 & \textbf{$-$1.23} & 12 \\`);
  expect(latex).toContain(String.raw`{[}a]\_100\% \textbackslash{}input\{x\} & - & 3 \\`);
});

test.each(['report.html', 'table.csv', 'table.tex', 'figure.svg'])(
  '%s carries the filter and the notes',
  (name) => {
    expect(text(name)).toContain('Frames chosen: Split: test.');
    expect(text(name)).toContain('was left out.');
  },
);

const foreign = {
  name: 'foreign',
  caption: 'σ of 被试',
  corner: 'Þór',
  columns: ['σ=2', '模型'],
  rows: ['Жанна', 'Jose\u0301 😀', '-15°'].map((label) => ({ label, values: [1, 2], marked: [] })),
  digits: 0,
};

test('LaTeX holds no bare character that its default fonts lack', () => {
  const latex = tableLatex(foreign, ['被试']);
  expect(latex).toContain(String.raw`\caption{$\sigma$ of \unicodechar{88AB}{被}`);
  expect(latex.replaceAll(/\\unicodechar\{\w+\}\{.\}/gu, '').match(/[^\n -~]/gu)).toEqual(['ó', 'é']);
});

test.skipIf(spawnSync('pdflatex', ['--version']).error)(
  'pdfLaTeX compiles a table, whatever its names hold',
  () => {
    const letters = String.fromCodePoint(...Array.from({ length: 0x460 }, (_, code) => code));
    const cwd = scratch({
      'table.tex': tableLatex(foreign, [letters, '“”‘’–—…−']),
      'paper.tex': String.raw`\documentclass{article}\begin{document}\listoftables\input{table}\end{document}`,
    });
    for (const _pass of [1, 2]) {
      const { status, stdout } = spawnSync('pdflatex', ['-halt-on-error', '-draftmode', 'paper'], { cwd });
      expect([status, String(stdout).match(/^!.*/m)]).toEqual([0, null]);
    }
  },
);

test('wrapped text keeps every letter, and no line is too wide', async () => {
  const property = fc.property(
    fc.string({ maxLength: 200, size: 'max' }),
    fc.integer({ min: 1, max: 40 }),
    (words, width) => {
      const lines = wrapText(words, width, () => 1);
      expect(lines.join('').replaceAll(' ', '')).toBe(words.replaceAll(' ', ''));
      expect(lines.filter((line) => line.length > width)).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('a wide table is not cut between a difference and its interval', () => {
  const table = { ...foreign, columns: Array.from('abcdefghijk'), dependentColumns: [4, 5, 7, 8] };
  expect(columnChunks(table, 7)).toEqual([
    [0, 1, 2, 3, 4, 5],
    [6, 7, 8, 9, 10],
  ]);
});

test('the PNG shows the better curve above the other', async () => {
  const { data, info } = await sharp(files.get('figure.png'))
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const meanRow = (colour: number) => {
    const rows = [];
    for (let i = 0; i < data.length; i += 3)
      if (data.readUIntBE(i, 3) === colour) rows.push(i / 3 / info.width);
    return rows.reduce((sum, row) => sum + row) / rows.length;
  };
  expect(meanRow(0xff0000)).toBeLessThan(meanRow(0x00ff00));
});

test('a table too large for a page goes on in further floats, with every cell once', () => {
  const columns = Array.from({ length: 9 }, (_, column) => `the run number ${column}`);
  const rows = Array.from({ length: 68 }, (_, row) => ({
    label: 'row',
    values: columns.map((_name, column) => 9 * row + column),
    marked: [],
  }));
  const latex = tableLatex({ name: 'large', caption: 'Large', corner: '', columns, rows, digits: 1 }, []);
  expect(latex.match(/\(continued\)/g)).toHaveLength(3);
  expect(latex).toContain(String.raw`\shortstack[r]{the run\\number\\8}`);
  expect(
    latex
      .match(/\d+\.0/g)
      .map(Number)
      .toSorted((a, b) => a - b),
  ).toEqual(rows.flatMap(({ values }) => values));
});
