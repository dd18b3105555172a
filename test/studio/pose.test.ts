import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { importInto, openStudio, PATIENCE, shareBrowser, shown, stills } from './studio.ts';

shareBrowser();

const NOSE_AXIS = '#4dabf7';

test('from estimating pose to a confused frame, its axes and its timeline', async () => {
  const names = ['01100+0+0', '01101+0+15', '01102+0+90'];
  const folder = scratch(Object.fromEntries(names.map((name, i) => [`person${name}.jpg`, stills[i]])));
  const { page, dialog, press, menu, button, cells, painted } = await openStudio(
    await importInto(scratch(), folder),
  );
  await menu('Actions', 'Head pose report…');
  await shown(dialog).toContainText('Estimate their head pose first');
  await press('Estimate…');
  await press('Estimate');
  await press('Show the report');
  await shown(dialog.getByRole('row', { name: 'All frames' })).toContainText('66.7');
  await dialog.getByTitle('Show 1 frame: truly left, estimated frontal').click();
  await shown(cells).toHaveCount(1);

  await cells.dblclick();
  const panel = page.getByRole('region', { name: 'Head pose' });
  await shown(panel.getByRole('row', { name: 'Dataset' })).toContainText('90°');
  await shown(panel.getByRole('row', { name: 'auto' })).toContainText('Frontal');
  await shown(page.locator('.pose-plot [data-class=frontal]')).toHaveCount(1);
  await shown(page.getByRole('figure')).toHaveAttribute('aria-busy', 'false');
  const axes = () => expect.poll(() => painted(NOSE_AXIS), PATIENCE);
  await axes().toBe(0);
  await page.keyboard.press('y');
  await shown(button('Pose axes')).toHaveAttribute('aria-pressed', 'true');
  await axes().toBeGreaterThan(0);
});
