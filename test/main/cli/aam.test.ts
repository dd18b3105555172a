import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawnFaces } from '../../support/drawn-faces.ts';
import { cli } from '../../support/lab.ts';
import { scratch } from '../../support/scratch.ts';
import { turnedFiles } from '../../support/turned-faces.ts';

async function trained(files, ...options: string[]) {
  const model = join(scratch(), 'made.model');
  return { model, ...(await cli('train', scratch(files), '--out', model, ...options)) };
}

async function scores(model: string, folder: string, ...options: string[]) {
  return JSON.parse((await cli('evaluate', folder, '--model', model, '--json', ...options)).stdout)
    .results[0];
}

test('learns points of any kind, some missing, and says that it has no side views', async () => {
  const { model, stdout } = await trained(await drawnFaces(40, 1, { missing: true }), '--preset', 'aam');
  expect(stdout).toContain('no left or right view');
  const folder = scratch(await drawnFaces(10, 2));
  const { nme, notFound } = await scores(model, folder, '--boxes', join(folder, 'boxes.csv'));
  expect(notFound).toBe(0);
  expect(nme).toBeLessThan(0.015);
});

test('faces turned one way give all three views of 21 points, by their mirror images', async () => {
  const yaws = Array.from({ length: 54 }, (_, i) => 1.6 * i);
  const { model, stdout } = await trained(await turnedFiles(yaws, 1), '--preset', 'aam', '--json');
  expect(JSON.parse(stdout).card).toMatchObject({
    scheme: 'face21',
    appearanceViews: ['left', 'frontal', 'right'],
  });
  const { nme, notFound } = await scores(model, scratch(await turnedFiles([-50, -20, 10, 45])));
  expect(notFound).toBe(0);
  expect(nme).toBeLessThan(0.08);
});

test('the published update fits faces like those that it learnt', async () => {
  const yaws = Array.from({ length: 30 }, (_, i) => i - 15);
  const { model } = await trained(await turnedFiles(yaws, 1), '--preset', 'aam-paper');
  const { nme } = await scores(model, scratch(await turnedFiles([-12, -8, 8, 12], 100)));
  expect(nme).toBeLessThan(0.03);
});

test('too few faces, and settings of an SDM, are refused', async () => {
  const files = await drawnFaces(3, 1);
  expect((await trained(files, '--preset', 'aam')).stderr).toContain('at least 4 labelled faces, not 3');
  expect((await trained(files, '--preset', 'aam', '--stages', '2')).stderr).toContain('takes no stages');
});
