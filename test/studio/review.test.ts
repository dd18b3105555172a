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
  const stray = points('man/1.jpg');
  for (const key of ['j', 'Shift+J', 'ArrowRight']) await page.keyboard.press(key);
  await shown(page.getByRole('figure')).toHaveAccessibleName(/^man\/2.jpg/);
  expect(points('man/1.jpg')).toEqual(stray);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('k');
  await shown(hint).toHaveText('Left and right are swapped.');
  await stored('SELECT dismissed FROM suspects ORDER BY frame_id').toEqual([0, 1, 1]);

  await page.route('**/review.judge*', (route) => route.fulfill({ status: 500, body: 'It failed.' }));
  const swapped = points('man/0.jpg');
  await page.keyboard.press('Shift+K');
  await expect.poll(() => points('man/0.jpg')[2 * 36], PATIENCE).toBe(swapped[2 * 45]);
  await shown(audit).toContainText('0 to review');
  await shown(page.getByRole('region', { name: 'Confidence' })).toContainText('It failed.');
  await page.unroute('**/review.judge*');
  await studio.button('Try again').click();
  await shown(page.getByRole('region', { name: 'Confidence' })).toContainText(/Face\d+%/);
  await page.keyboard.press('u');
  await shown(hint).toContainText('confidence');
});
