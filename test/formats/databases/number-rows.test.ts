import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNumberRows } from '../../../src/formats/databases/number-rows.ts';
import { damagedCopies, readsOrRefuses } from '../../support/damage.ts';

test.each([
  '   1.5000000e+00   -2.0000000e+00\n   3.0000000e+00   4.2500000e+00\n',
  'Title 1\r\n\r\n1.5\t\t-2\r\n3\t\t4.25',
  'x,y\n"1.5","-2",\n,,\n3, 4.25,\n',
  '1,5;-2\r3;4,25;\r',
  '[[ 1.5 -2. ]\n [ 3. 4.25]]',
])('reads %j', (text) => {
  expect(parseNumberRows(text, 2)).toEqual([
    [1.5, -2],
    [3, 4.25],
  ]);
});

test.each(['1,,2', '1 2 3', '1 two', 'NaN NaN', 'inf 2'])('names the line of %j', (line) => {
  expect(() => parseNumberRows(`1 2\n${line}`, 2)).toThrow('Line 2 should hold 2 numbers');
});

test('reads or refuses damaged text', async () => {
  const copies = damagedCopies(Buffer.from('Pose\n[[ 1.5 -2. ]\n [ 3. 4.25]]\n1,2,\n'));
  const property = fc.asyncProperty(copies, (bytes) =>
    readsOrRefuses(() => parseNumberRows(bytes.toString(), 2)),
  );
  await expect(fc.assert(property)).resolves.toBeUndefined();
});
