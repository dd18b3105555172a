import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { importInto, labelledFolder, openStudio, shareBrowser, shown } from './studio.ts';

shareBrowser();

test('a slider changes the synthesised face and its mesh, and the plots show every class', async () => {
  const { page, button } = await openStudio(await importInto(scratch(), labelledFolder()));
  await button('Models').click();
  await page.getByRole('navigation', { name: 'Models' }).getByRole('button', { name: /^aam/ }).click();
  const face = page.getByRole('img', { name: /^The face that/ });
  const drawn = async () => [
    await face.locator('path').getAttribute('d'),
    await face.locator('canvas').evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL()),
  ];
  const mean = await drawn();
  await page.getByRole('slider', { name: 'Mode 1', exact: true }).press('End');
  await shown(page.getByText('3.0 σ')).toBeVisible();
  (await drawn()).forEach((part, i) => expect(part).not.toBe(mean[i]));
  await button('Mean face').click();
  expect(await drawn()).toEqual(mean);

  await page.getByRole('region', { name: 'Modes of appearance' }).getByText('Right').click();
  await shown(face).toHaveAccessibleName('The face that the right view draws');
  for (const name of ['Left', 'Middle-left', 'Frontal', 'Middle-right', 'Right'])
    await shown(page.locator(`[data-series=${name}] path`)).toHaveCount(240);
});
