import { expect, test } from 'vitest';
import { formatPts, parsePts } from '../../../src/formats/labels/pts.ts';
import { JPEG, scanAll } from '../../support/scanning.ts';
import { scratch } from '../../support/scratch.ts';

const CLEAN = 'version: 1\nn_points: 2\n{\n1 1\n-3.5 20.25\n}\n';

test('"1 1" is the top-left pixel, and is written back as it was', () => {
  expect([...parsePts(CLEAN)]).toEqual([0, 0, -4.5, 19.25]);
  expect(formatPts(parsePts(CLEAN))).toBe(CLEAN);
});

test.each([
  ['no header or braces', '1 1\n-3.5 20.25'],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['a byte-order mark', `\uFEFF${CLEAN}`],
  ['tabs and blank lines', CLEAN.replaceAll(' ', '\t').replaceAll('\n', ' \n\n')],
  ['commas between x and y', '1,1\n-3.5, 20.25'],
  ['decimal commas', '1,0 1,0\n-3,5 20,25'],
  ['exponents', '1e0 1.0E+00\n-3.5 2.025e1'],
])('with %s it reads like the clean file', async (_, text) => {
  const { frames } = await scanAll(scratch({ 'a.jpg': JPEG, 'a.pts': text }));
  expect(frames[0].faces[0].landmarks.points).toEqual(parsePts(CLEAN));
});

test.each([
  ['', /no points/],
  [CLEAN.replace('2\n', '3\n'), /declares 3 points but holds 2/],
  ['{\n1 1\n2 2', /cut off/],
  [CLEAN.slice(0, -6), /cut off/],
  ['1 1 1\n', /Line 1/],
  ['1 1\n1e999 1', /Line 2/],
  ['inf 1\n2 2', /Line 1/],
])('refuses %j', (text, reason) => {
  expect(() => parsePts(text)).toThrow(reason);
});
