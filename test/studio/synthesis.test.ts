import { expect, test } from 'vitest';
import { mask, objOf } from '../support/meshes.ts';
import { scratch } from '../support/scratch.ts';
import { expectAccessible } from './accessibility.ts';
import { openStudio, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('a scan is rendered into a dataset', async () => {
  const { mesh, jpeg } = await mask();
  const { page, dialog, menu, type, press, cells, column } = await openStudio();
  await menu('Manage', 'Render 3D scans…');
  await type('Mesh, or folder of meshes', scratch({ 'ann.obj': objOf(mesh), 'ann.jpg': jpeg }));
  await type('Dataset name', 'turned');
  await shown(dialog).toContainText('45 pictures');
  await type('Pitch', '10');
  await page.keyboard.press('Enter');
  await shown(dialog).toContainText('54 pictures');
  await expectAccessible(page, 'synthesis');
  await press('Render');
  await press('Show the frames');
  await shown(cells.first()).toBeVisible();
  expect(column('SELECT count(*) FROM frames')).toEqual([54]);
});
