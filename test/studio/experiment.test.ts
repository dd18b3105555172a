import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { labelledStills, subjectFiles } from '../support/labelled-stills.ts';
import { scratch } from '../support/scratch.ts';
import { importInto, openStudio, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('an experiment is run, shown, exported, run again and removed', async () => {
  const stills = await labelledStills();
  const data = scratch({
    ...subjectFiles('aaa', stills.slice(0, 4)),
    ...subjectFiles("O'Neil & <b>", stills.slice(4, 5)),
  });
  const { page, dialog, button, press, type, stored } = await openStudio(await importInto(scratch(), data));
  await button('Experiment').click();
  await button('Run the experiment…').click();
  await dialog.getByText('Options', { exact: true }).click();
  await type('Seed', '7');
  await press('Run');
  await press('Show the results');
  await stored(`SELECT recipe ->> '$.options.seed' FROM experiments`).toEqual([7]);

  const results = page.getByRole('region', { name: 'Results' });
  await shown(results.getByRole('table')).toHaveCount(3);
  await shown(results.getByRole('table').first().getByRole('rowheader')).toHaveText(['0', '1', '2']);
  await shown(results.locator('mark')).toHaveCount(12);
  await shown(results.locator('figure [data-series]')).toHaveCount(6);
  await shown(results.locator('figure [data-series] [stroke-dasharray]')).toHaveCount(3);
  await shown(results).toContainText("Left out 1 subject (O'Neil & <b>)");

  const out = join(scratch(), 'report');
  await button('Export…').click();
  await type('Folder to write', out);
  await press('Export');
  await shown(page.getByText('Wrote 13 files')).toBeVisible();
  expect(readdirSync(out)).toContain('report.html');

  await button('Run again…').click();
  await press('Run');
  await press('Show the results');
  await stored(`SELECT count(*) || ' runs, ' || count(DISTINCT recipe || result) FROM experiments`).toEqual([
    '2 runs, 1',
  ]);

  await button('Remove this experiment').click();
  await press('Remove');
  await stored('SELECT id FROM experiments').toEqual([1]);
});
