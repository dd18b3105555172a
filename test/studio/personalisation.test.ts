import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { importInto, openStudio, shareBrowser, shown, stills } from './studio.ts';

shareBrowser();

test('approving a frame refits the others, Undo takes that back, and the model can be kept and rolled back', async () => {
  const folder = scratch(Object.fromEntries([0, 1, 2].map((i) => [`aaa/${i}.jpg`, stills[i]])));
  const { page, cells, button, submit, stored, column } = await openStudio(
    await importInto(scratch(), folder),
  );
  const learning = page.getByRole('region', { name: 'Learning' });
  const STATUSES = 'SELECT status FROM frames ORDER BY position';
  await cells.first().dblclick();
  await shown(learning).toContainText('Correct or approve a frame');
  await page.keyboard.press('m');
  await page.keyboard.press('a');
  await shown(learning).toContainText('Adapted to subject aaa on 1 frame. 2 other frames refitted.');
  await shown(page.getByText('Refitted', { exact: true })).toBeVisible();
  expect(column('SELECT DISTINCT frame_id FROM labels')).toHaveLength(1);

  await page.keyboard.press('ControlOrMeta+z');
  await stored(STATUSES).toEqual(['predicted', 'unlabelled', 'unlabelled']);
  await page.keyboard.press('a');
  await stored(STATUSES).toEqual(['approved', 'predicted', 'predicted']);

  await button('Keep as a model…').click();
  await submit('Keep');
  await shown(page.getByText('Kept “head68 for aaa”')).toBeVisible();
  await button('Models').click();
  await page.getByRole('button', { name: /^head68 for aaa/ }).click();
  await button('Roll back: head68 for aaa').click();
  await stored('SELECT rolled_back FROM personal_models').toEqual([1]);
});
