import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatRow, parseTable } from '../../src/formats/table.ts';

function read(text) {
  const rows = [];
  parseTable(
    text,
    ['file'],
    (header) => (row) => rows.push([row.text(header.require('file')), row.number(header.require('x_0'))]),
  );
  return rows;
}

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
  await fc.assert(
    fc.property(text, fc.double({ noNaN: true, noDefaultInfinity: true }), (name, x) => {
      expect(read(`file,x_0\n${formatRow([name, x])}`)).toEqual([[name, x + 0]]);
    }),
    { numRuns: 500 },
  );
});
