import { expect, test } from 'vitest';
import { expectAccessible } from './accessibility.ts';
import { openStudio, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('the sample lab fills every screen, and each is accessible', { timeout: 300_000 }, async () => {
  const { page, dialog, button, cells, menu, type, press, choose, stored, column } = await openStudio();
  const scan = (name: string) => expectAccessible(page, name);
  await shown(button('Build the sample lab')).toBeVisible();
  await scan('first start');
  await menu('Manage', 'Build the sample lab…');
  await type('Subjects', '2');
  await type('Clips for each subject', '1');
  await type('Frames in each clip', '4');
  await press('Build');
  await press('Compare SDM and adaptive');
  expect(column('SELECT synthetic FROM datasets')).toEqual([1]);
  await shown(page.locator('[data-series]')).toHaveCount(2);
  await scan('compare');
  for (const tab of ['Points', 'Subjects', 'Groups', 'Yaw']) {
    await page.getByRole('tab', { name: tab }).click();
    await scan(`compare ${tab}`);
  }

  await page.keyboard.press('ControlOrMeta+1');
  await shown(page.getByRole('navigation', { name: 'Datasets' })).toContainText('Synthetic');
  await button('Sort').click();
  await page.getByRole('menuitem', { name: 'Error' }).last().click();
  const figures = cells.locator('.cell-value');
  await shown(figures).toHaveCount(4);
  const errors = (await figures.allTextContents()).map(Number.parseFloat);
  expect(errors).toEqual(errors.toSorted((a, b) => b - a));
  expect(errors[0]).toBeGreaterThan(errors[3]!);
  await scan('library');
  await button('Filter').click();
  await choose('In the run', 'SDM on the sample');
  await type('Error (NME, %) from', String((errors[0]! + errors[1]!) / 2));
  await shown(cells).toHaveCount(1);
  await scan('filter');
  await page.keyboard.press('Escape');

  await cells.first().dblclick();
  await shown(page.getByRole('figure')).toHaveAttribute('aria-busy', 'false');
  await scan('annotate');
  await button('Inspect').click();
  for (const view of ['Steps', 'Procrustes', 'Patch']) {
    await button(view).click();
    await shown(page.getByRole('figure').first()).toBeVisible();
    await scan(`inspect ${view}`);
  }
  await button('Schemes').click();
  await shown(page.getByRole('main')).toContainText('face68');
  await scan('schemes');

  await button('Library').click();
  await page.getByRole('button', { name: /^Remove “Error/ }).click();
  await button('Experiment').click();
  await button('Run the experiment…').click();
  await scan('experiment dialog');
  await press('Run');
  await press('Show the results');
  await shown(page.locator('figure [data-series]').first()).toBeVisible();
  await scan('experiment');

  await button('Models').click();
  await page
    .getByRole('navigation', { name: 'Models' })
    .getByRole('button', { name: /sample-0/ })
    .click();
  await shown(page.getByRole('group', { name: 'Model card' })).toContainText(/sample: .*CC BY/);
  await scan('models');
  await page.getByRole('button', { name: /^head68 face68/ }).click();
  await button('Adaptive on the sample').click();
  await shown(dialog).toContainText(/Split: test.*method opium-light/);
  await scan('run');
  await press('Run again');
  await stored(
    "SELECT recipe ->> '$.options.online.method' FROM runs WHERE complete AND name LIKE '%, again'",
  ).toEqual(['opium-light']);
});
