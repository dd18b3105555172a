import { expect, test } from 'vitest';
import { LABEL_LOOK, runLooks } from '../../src/renderer/canvas/looks.ts';
import { scratch } from '../support/scratch.ts';
import { openStudio, PATIENCE, shown, stills, shareBrowser } from './studio.ts';

shareBrowser();

test('a newcomer imports, labels, trains, adapts and compares', { timeout: 300_000 }, async () => {
  const files = stills.map((still, i) => [`faces/${i < 6 ? 'first' : 'second'}/${i}.jpg`, still]);
  const folder = scratch(Object.fromEntries(files));
  const { page, dialog, button, press, type, choose, menu, stored, column, painted } = await openStudio();

  await button('Import a folder').click();
  await press('Folder…');
  await shown(dialog).toContainText('Choose a folder');
  await page.keyboard.press('Escape');
  await press('Folder…');
  await type('Current folder', folder);
  await page.keyboard.press('Enter');
  await press('faces');
  await press('Choose this folder');
  await press('Import');
  await shown(dialog).toContainText(/Frames read\s*11/);

  await press('Find landmarks…');
  await choose('Model', 'face49');
  await press('Track');
  await press('Label the unlabelled frames with it');
  await stored("SELECT count(*) FROM frames WHERE status = 'predicted'").toEqual([11]);
  await button('Remove “Status: predicted”').click();
  await menu('Actions', 'Approve');
  await press('Approve');
  await stored('SELECT DISTINCT status FROM frames').toEqual(['approved']);

  await button('first').click();
  await button('Train…').click();
  await shown(dialog).toContainText('6 labelled frames of 1 subject');
  await dialog.getByRole('radio', { name: /Fast/ }).click();
  await dialog.getByText('Parameters').click();
  await type('Stages (K)', '3');
  await type('Terms of the data', 'For tests only.');
  await press('Train');
  await shown(dialog).toContainText('Stage 3');
  await press('Adapt to a subject…');
  expect(column("SELECT card ->> 'preset' || ' ' || (card ->> 'subjects') FROM models")).toEqual([
    'fast ["first"]',
  ]);
  await shown(page.getByRole('main')).toContainText('For tests only.');

  await shown(dialog.getByRole('combobox', { name: 'Subject' })).toHaveValue('second');
  await press('Adapt and compare');
  await press('Compare SDM and adaptive');
  expect(column('SELECT frames FROM runs ORDER BY id')).toEqual([11, 3, 3]);

  const scores = page.getByRole('complementary', { name: 'Scores' });
  const row = (name: string) => scores.getByRole('row', { name }).getByRole('cell');
  await shown(scores).toContainText('3 faces, 49 points');
  await shown(scores.getByRole('columnheader')).toHaveText([/SDM/, /Adaptive/]);
  for (const group of ['all points', 'eye corners', 'mouth corners']) {
    await shown(row(`RMSE, ${group}`)).toHaveText([/^\d+\.\d\d px$/, /^\d+\.\d\d px$/]);
  }
  await shown(scores).toContainText('No model lists a scored subject');
  await shown(scores.locator('.recharts-line-curve')).toHaveCount(2);

  const [sdm, adaptive] = runLooks([{ adaptive: false }, { adaptive: true }]);
  await expect.poll(() => painted(adaptive!.colour), PATIENCE).toBeGreaterThan(49);
  await page.getByRole('checkbox', { name: /^Adaptive NME/ }).click();
  await expect.poll(() => painted(adaptive!.colour), PATIENCE).toBe(0);
  expect(await painted(sdm!.colour)).toBeGreaterThan(49);
  await page.getByRole('checkbox', { name: /^SDM NME/ }).click();
  await expect.poll(() => painted(LABEL_LOOK.colour), PATIENCE).toBeGreaterThan(49);
  await page.keyboard.press('ArrowRight');
  await shown(page.getByRole('main')).toContainText('2 of 3');

  await button('Models').click();
  await button('Track…').click();
  await shown(dialog).toContainText('was trained on 1 subject');
  await choose('Adapt while tracking', 'OPIUM-Light');
  await press('Track');
  await press('Score it');
  await shown(scores).toContainText('was trained on first');
  expect(column("SELECT recipe ->> '$.options.online.method' FROM runs ORDER BY id DESC LIMIT 1")).toEqual([
    'opium-light',
  ]);
});
