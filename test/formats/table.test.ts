import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatRow, openTable } from '../../src/formats/table.ts';
import { scratch } from '../support/scratch.ts';

function read(text, folder = scratch({})) {
  const path = join(folder, 'table.csv');
  writeFileSync(path, text);
  const { header, rows } = openTable(path, ['file']);
  return Array.from(rows, (row) => [row.text(header.require('file')), row.number(header.require('x_0'))]);
}

test.each(['\n', '\r\n', '\r'])('a table of many chunks with line ends %j, also inside cells', (end) => {
  const rows = Array.from({ length: 20_000 }, (_, i) => [`人\n"${'脸'.repeat(i === 9 ? 50_000 : i % 7)}`, i]);
  const text = [['file', 'x_0'], ...rows].map((row) => formatRow(row)).join('');
  expect(read(text.replaceAll('\n', end))).toEqual(rows);
});

test.each([
  ['clean', 'file,x_0\na b.jpg,-1.5\n'],
  ['semicolons and decimal commas', 'file;x_0\r\na b.jpg;-1,5\r\n'],
  ['tabs, another order and letter case', 'X 0\tFile\n-1.5\ta b.jpg'],
  ['titles and empty rows', 'sep=,\nOur study, 2016\n\n,\nfile,x_0,,\n,,\n a b.jpg , -1.5 ,,\n\n'],
  ['quotes', '"file","x_0"\n"a b.jpg","-1,5"\n'],
  ['a repeated header', 'file,x_0\nfile,x_0\na b.jpg,-1.5\n'],
])('%s', (_, text) => {
  expect(read(text)).toEqual([['a b.jpg', -1.5]]);
});

test.each([
  ['name,x_0\n', /no header row with a column named file/],
  ['file,x_0\na,"1,234"', /Row 2: the comma in "1,234" may mark decimals or thousands/],
  ['file,x_0\na,1,5', /Row 2 has more cells/],
  ['file,x_0\n\na,0x10', /Row 3: "0x10" in column "x_0" is not a number/],
  ['file,x_0\n"a,1\nb,2', /quotation mark/],
])('refuses %j', (text, reason) => {
  expect(() => read(text)).toThrow(reason);
});

test('thousands separators are dropped where a decimal mark follows', () => {
  const numbers = read('file;x_0\na;1,234.5\na;1.234,5\na;1\u00A0234,5\na;1,234').map((row) => row[1]);
  expect(numbers).toEqual([1234.5, 1234.5, 1234.5, 1.234]);
});

test('text never becomes a formula, and numbers are left alone', () => {
  expect(formatRow(['=1+1', '@a', '-a', '-1.5', -1.5, NaN, undefined])).toBe(
    `"'=1+1","'@a","'-a",-1.5,-1.5,,\n`,
  );
});

test('any text and number come back as they were written', async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...`=+-@'",;\t\n a1人`.split('')) })
    .map((cell) => cell.trimEnd());
  const folder = scratch({});
  await fc.assert(
    fc.property(text, fc.double({ noNaN: true, noDefaultInfinity: true }), (name, x) => {
      expect(read(`file,x_0\n${formatRow([name, x])}`, folder)).toEqual([[name, x + 0]]);
    }),
    { numRuns: 500 },
  );
});
