import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { importInto, labelledFolder, openStudio, shareBrowser, shown, type Studio } from './studio.ts';

shareBrowser();

async function saved({ stored, column }: Studio, count: number) {
  await stored('SELECT count(*) FROM schemes').toEqual([count]);
  return JSON.parse(column('SELECT definition FROM schemes ORDER BY rowid').at(-1) as string);
}

async function centreOf({ page }: Studio, name: string): Promise<[number, number]> {
  const { x, y, width, height } = (await page
    .locator(`[data-name="${name}"] > :not(text)`)
    .last()
    .boundingBox())!;
  return [x + width / 2, y + height / 2];
}

test("a dataset's points get names, a line and pairs, and a later version leaves its labels alone", async () => {
  const studio = await openStudio(await importInto(scratch(), labelledFolder()));
  const { page, button, points, stored } = studio;
  const { keyboard, mouse } = page;
  const imported = points('aaa/1.jpg');
  await button('Schemes').click();
  await button('New…').click();
  await studio.type('Name', 'Five <b>');
  await studio.choose('Start from', 'lab: 5 points');
  await studio.submit('Create');

  await mouse.click(...(await centreOf(studio, 'point 0')));
  await keyboard.press('r');
  await keyboard.type('left pupil');
  await keyboard.press('Enter');
  await keyboard.down('Shift');
  await mouse.click(...(await centreOf(studio, 'point 1')));
  await keyboard.up('Shift');
  await keyboard.press('l');
  await keyboard.press('m');
  await shown(page.getByText('"point 2" has no mirror image yet')).toBeVisible();
  await shown(button('Save')).toBeDisabled();
  await button('Pair by position').click();
  await page.reload();
  await button('Save').click();
  const first = await saved(studio, 1);
  expect(first).toMatchObject({ title: 'Five <b>', parts: [{ points: [0, 1] }] });
  expect([first.names[0], ...first.mirror.slice(0, 2)]).toEqual(['left pupil', 1, 0]);
  await studio.submit('Convert');
  await stored("SELECT count(*) FROM labels WHERE note LIKE 'converted to five-b-v1-%'").toEqual([6]);

  await mouse.move(...(await centreOf(studio, 'left pupil')));
  await mouse.down();
  await mouse.move(400, 200, { steps: 3 });
  await mouse.up();
  expect(await centreOf(studio, 'left pupil')).toEqual([
    expect.closeTo(400, -0.5),
    expect.closeTo(200, -0.5),
  ]);
  await keyboard.press('Delete');
  await shown(page.getByRole('tab', { name: 'Points (4)' })).toBeVisible();
  await keyboard.press('Control+z');
  await keyboard.press('Alt+ArrowDown');
  await keyboard.press('Control+s');
  const second = await saved(studio, 2);
  expect(second).toMatchObject({ family: first.id, version: 2, parts: [{ points: [1, 0] }] });
  expect(second.keys[1]).toBe(first.keys[0]);
  expect(second.template.slice(2, 4)).not.toEqual(first.template.slice(0, 2));
  await studio.submit('Cancel');
  expect(points('aaa/1.jpg')).toEqual(imported);
});

test('a scheme is drawn from nothing, or copied from a built-in one', async () => {
  const studio = await openStudio();
  const { page, button } = studio;
  await button('Schemes').click();
  await button('Copy…').click();
  await studio.type('Name', 'No chin');
  await studio.submit('Create');
  await page.mouse.click(...(await centreOf(studio, 'chin')));
  await page.keyboard.press('Delete');
  await button('Save').click();
  expect(await saved(studio, 1)).toMatchObject({ pointCount: 67, eyeCorners: [35, 38, 41, 44] });

  await button('New…').click();
  await studio.type('Name', 'Lips');
  await studio.submit('Create');
  await shown(page.getByText('at least 3 points')).toBeVisible();
  for (const [x, corner] of [
    [500, 'Mouth, left'],
    [700, 'Mouth, right'],
  ] as const) {
    await page.mouse.dblclick(x, 400);
    await page.getByRole('combobox', { name: 'Corner' }).click();
    await page.getByRole('option', { name: corner }).click();
  }
  await page.mouse.dblclick(600, 450);
  await button('Save').click();
  expect(await saved(studio, 2)).toMatchObject({ title: 'Lips', pointCount: 3, mouthCorners: [0, 1] });
});
