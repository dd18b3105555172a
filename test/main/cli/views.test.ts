import { join } from 'node:path';
import { expect, test } from 'vitest';
import { span } from '../../../src/core/shapes/scheme.ts';
import { drawnFaces } from '../../support/drawn-faces.ts';
import { cli } from '../../support/lab.ts';
import { scratch } from '../../support/scratch.ts';
import { turnedFiles } from '../../support/turned-faces.ts';

const QUICK = ['--views', '--scheme', 'face49', '--preset', 'fast', '--stages', '3', '--starts', '10'];

function train(files: Parameters<typeof scratch>[0], ...options: string[]) {
  const out = join(scratch(), 'views.model');
  return cli('train', scratch(files), '--out', out, ...options).then((result) => ({ ...result, out }));
}

test('train --views makes the views that the faces fill, from either side, and they fit new pictures', async () => {
  const yaws = span(0, 47).map((i) => (i % 2 ? i + 4 : -i - 4));
  const { stdout, out } = await train(await turnedFiles(yaws, 1), ...QUICK);
  expect(stdout.match(/Turns of \d+°/g)).toEqual(['Turns of 0°', 'Turns of 33°']);

  const boxes = `file,x,y,width,height\n0.png,62,56,82,82\n1.png,47,56,82,82\n2.png,32,56,82,82\n`;
  const tried = scratch({ ...(await turnedFiles([-45, 0, 45], 100)), 'boxes.csv': boxes });
  const scored = await cli('evaluate', tried, '--boxes', join(tried, 'boxes.csv'), '--model', out, '--json');
  const [result] = JSON.parse(scored.stdout).results;
  expect(result).toMatchObject({ faces: 3, notFound: 0 });
  expect(result.nme).toBeLessThan(0.06);
});

test('train --views says what frontal faces, or unknown points, lack', async () => {
  const frontal = await train(await turnedFiles([0, 10, 50]), ...QUICK);
  expect([frontal.code, frontal.stderr]).toEqual([1, expect.stringContaining('only 1 of these')]);
  const dots = await train(await drawnFaces(3, 1), '--views');
  expect([dots.code, dots.stderr]).toEqual([1, expect.stringContaining('points7 is not one')]);
});
