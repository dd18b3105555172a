import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultyLabels } from '../../../support/faulty-labels.ts';
import { cli } from '../../../support/lab.ts';
import { scratch } from '../../../support/scratch.ts';

const files = await faultyLabels();

test('audit ranks wrong labels in plain files with their reasons, and passes over a broken picture', async () => {
  const out = join(scratch(), 'suspects.csv');
  const folder = scratch({ ...files, 'man/10.jpg': files['man/10.jpg'].subarray(0, 700) });
  const { stdout, stderr } = await cli('audit', folder, '--out', out, '--json');
  const { worst, faces } = JSON.parse(stdout);
  expect(faces).toBe(10);
  expect(stderr).toContain('10.jpg');
  expect(worst.toSorted((a, b) => a.file.localeCompare(b.file))).toMatchObject([
    { file: 'man/0.jpg', fault: 'swapped' },
    { file: 'man/1.jpg', fault: 'stray', points: [30] },
    { file: 'man/2.jpg', fault: 'wrong-face' },
  ]);
  expect(readFileSync(out, 'utf8')).toMatch(/\n3,man\/1\.jpg,1,0,[\d.]+,stray,30,"Stray point: nose tip/);
  expect(await cli('audit', folder, '--out', out)).toMatchObject({
    stderr: expect.stringContaining('already exists'),
  });
});

test('next suggests only frames with no label', async () => {
  const unlabelled = Object.entries(files).filter(([name]) => !/[4-7]\.pts$/.test(name));
  const { stdout } = await cli('next', scratch(Object.fromEntries(unlabelled)), '--count', '2', '--json');
  const file = expect.stringMatching(/^man\/[4-7]\.jpg$/);
  expect(JSON.parse(stdout).picks).toMatchObject([{ file }, { file }]);
  expect((await cli('next', scratch(files))).stderr).toContain('Every frame has a label');
});
