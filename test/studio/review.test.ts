import { expect, test } from 'vitest';
import { faultyLabels } from '../support/faulty-labels.ts';
import { scratch } from '../support/scratch.ts';
import { importInto, openStudio, PATIENCE, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('from an audit to its suspects in Annotate: dismiss one, put swapped points back, and find the least sure point', async () => {
  const studio = await openStudio(await importInto(scratch(), scratch(await faultyLabels())));
  const { page, dialog, press, menu, stored, points } = studio;
  const hint = page.getByRole('status', { name: 'Hint' });
  const audit = page.getByRole('region', { name: 'Audit' });
  await menu('Actions', 'Audit labels…');
  await press('Audit');
  await press('Review the suspects');
  await shown(dialog.getByRole('listitem')).toHaveCount(3);
  await press('Dismiss man/2.jpg');
  await shown(dialog.getByRole('listitem')).toHaveCount(2);

  await press('Open man/1.jpg');
  await shown(audit).toContainText('Stray point: nose tip');
  await page.keyboard.press('k');
  await shown(hint).toHaveText('Left and right are swapped.');
  await stored('SELECT dismissed FROM suspects ORDER BY frame_id').toEqual([0, 1, 1]);

  const swapped = points('man/0.jpg');
  await page.keyboard.press('Shift+K');
  await expect.poll(() => points('man/0.jpg')[2 * 36], PATIENCE).toBe(swapped[2 * 45]);
  await shown(audit).toContainText('0 to review');
  await shown(page.getByRole('region', { name: 'Confidence' })).toContainText(/Face\d+%/);
  await page.keyboard.press('u');
  await shown(hint).toContainText('confidence');
});
