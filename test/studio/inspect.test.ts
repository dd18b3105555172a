import { expect, test } from 'vitest';
import { similarity, transformShape } from '../../src/core/shapes/affine.ts';
import { formatPts } from '../../src/formats/labels/pts.ts';
import { openModel } from '../../src/worker/models/model-store.ts';
import { scratch } from '../support/scratch.ts';
import { importInto, openStudio, shareBrowser, shown, stills } from './studio.ts';

shareBrowser();

test('a fit is stepped and played through, turned onto the mean, and looked at patch by patch', async () => {
  const rough = transformShape(similarity(125, 0, { x: 345, y: 345 }), openModel('face68').meanShape);
  const folder = scratch({
    'a.jpg': stills[1],
    'a.pts': formatPts(rough),
    'b.jpg': stills[2],
    'c.pgm': Buffer.concat([Buffer.from('P5 64 64 255\n'), Buffer.alloc(4096)]),
  });
  const { page, button, cells } = await openStudio(await importInto(scratch(), folder));
  const press = (key: string) => page.keyboard.press(key);
  const choose = async (name: string, option: string) => {
    await page.getByRole('combobox', { name }).click();
    await page.getByRole('option', { name: option, exact: true }).click();
  };
  const steps = page.getByRole('region', { name: 'Steps' }).getByRole('button');
  const current = page.locator('[aria-current=step]');
  await button('Inspect').click();
  await choose('Model', 'face68');
  await shown(page.getByRole('figure')).toContainText(/x₀.*NME \d/);
  const { stages } = openModel('face68').card;
  await shown(steps).toHaveCount(stages + 1);

  await press('ArrowDown');
  await shown(page.getByRole('figure')).toContainText('x₁ in the canonical image of R₂');
  await press('Space');
  await shown(steps.last()).toHaveAttribute('aria-current', 'step');
  await choose('Repeats (J)', '2');
  await shown(steps).toHaveCount(2 * stages + 1);
  await press('End');
  await shown(current).toHaveAttribute('title', /repeat 2/);

  await press('v');
  await shown(page.getByText(/turns by \d+\.\d° .* 68 points/)).toBeVisible();
  await press('t');
  await shown(page.getByRole('figure', { name: 'After' }).locator('[data-point]')).toHaveCount(20);

  await press('v');
  await steps.first().click();
  // The face shrinks when the patch appears under it, so its points are measured after that.
  const glyphs = page.locator('.rose path').first();
  const before = await glyphs.getAttribute('d');
  const bare = page.locator('[data-faint=true]').last();
  const number = await bare.getAttribute('data-point');
  const { x, y, width, height } = (await bare.boundingBox())!;
  await page.mouse.click(x + width / 2, y + height / 2);
  await shown(page.getByRole('combobox', { name: 'Point' })).toHaveValue(new RegExp(`^${number} `));
  await shown(page.getByText('This one has none')).toBeVisible();
  await shown(glyphs).not.toHaveAttribute('d', before!);

  await press('ArrowRight');
  await shown(page.getByText('This face has no label')).toBeVisible();
  expect(await current.textContent()).not.toContain('%');
  await page.getByLabel('Find a frame').fill('pgm');
  await shown(page.getByText('No face here')).toBeVisible();
  await button('Library').click();
  await shown(cells).toHaveCount(3);
});
