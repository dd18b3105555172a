import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/scratch.ts';
import { dragPoint, importInto, labelledFolder, openStudio, shown, shareBrowser } from './studio.ts';

shareBrowser();

const IMPORTED = [300, 250, 400, 250, 350, 320, 350, 380, -20, 300];
const ACTIONS =
  "SELECT action FROM labels WHERE frame_id = (SELECT id FROM frames WHERE name = 'ann/1.jpg') ORDER BY id";
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 0));

test('a dragged point is saved at once, at any zoom, and history brings the old one back', async () => {
  const studio = await openStudio(await importInto(scratch(), labelledFolder()));
  const { page, button, cells, stored, points, onScreen } = studio;
  await button('ann').click();
  await shown(cells).toHaveCount(2);
  await cells.first().dblclick();

  await dragPoint(studio, [300, 250], [0, 0]);
  await dragPoint(studio, [300, 250], [10, -6]);
  await dragPoint(studio, [-20, 300], [5, 5]);
  await stored(ACTIONS).toEqual(['import', 'edit', 'edit']);
  expect(points('ann/1.jpg')).toEqual([...near([310, 244]), ...IMPORTED.slice(2, 8), ...near([-15, 305])]);

  const before = await onScreen(400, 250);
  await page.mouse.move(before.x, before.y);
  await page.mouse.wheel(0, -800);
  await expect.poll(async () => (await onScreen(400, 250)).scale).toBeGreaterThan(2 * before.scale);
  const zoomed = await onScreen(400, 250);
  await dragPoint(studio, [385, 240], [10, 0]);
  expect((await onScreen(390, 250)).x).toBeCloseTo(zoomed.x, -0.5);
  await dragPoint(studio, [400, 250], [2, 3]);
  await page.keyboard.press('a');
  await page.keyboard.press('ArrowRight');
  await stored(ACTIONS).toEqual(['import', 'edit', 'edit', 'edit', 'approve']);
  expect(points('ann/1.jpg').slice(0, 4)).toEqual(near([310, 244, 402, 253]));
  expect(points('ann/2.jpg')).toEqual(IMPORTED);

  await shown(page.getByRole('figure')).toHaveAccessibleName(/ann\/2/);
  await page.keyboard.press('ArrowLeft');
  const reverts = page.getByRole('region', { name: 'History' }).getByRole('button');
  await shown(reverts).toHaveCount(4);
  await reverts.last().click();
  await stored(ACTIONS).toHaveLength(6);
  expect(points('ann/1.jpg')).toEqual(IMPORTED);

  await shown(reverts).toHaveCount(5);
  studio.server.child.kill();
  await studio.server.ended;
  await dragPoint(studio, [350, 320], [10, 10]);
  await shown(page.getByText('Your edit of ann/1.jpg was not saved')).toBeVisible();
});

test('stepping skips no frame when approving takes frames out of the filter', async () => {
  const { page, button, cells, choose, stored, column } = await openStudio(
    await importInto(scratch(), labelledFolder()),
  );
  await button('Filter').click();
  await choose('Status', /^Imported/);
  await button('Filter').click();
  await cells.first().click();
  await page.keyboard.press('Enter');
  for (let left = 6; left > 0; left--) {
    await shown(button('Approve')).toBeEnabled();
    await page.keyboard.press('a');
    await stored("SELECT count(*) FROM frames WHERE status = 'imported'").toEqual([left - 1]);
    await shown(page.getByRole('region', { name: 'History' })).toContainText('Approved');
    await page.keyboard.press('ArrowRight');
  }
  await page.keyboard.press('Escape');
  await shown(page.getByText('No frame matches')).toBeVisible();
  expect(column("SELECT frame_id FROM labels WHERE action = 'approve' ORDER BY id")).toEqual(
    column('SELECT id FROM frames ORDER BY position'),
  );
});

test("a colleague's correction merges in as a conflict, and can be taken", async () => {
  const ours = await importInto(scratch(), labelledFolder());
  const theirs = scratch();
  cpSync(ours, theirs, { recursive: true });
  const correct = async (library: string, by: number) => {
    const studio = await openStudio(library);
    await studio.page.getByRole('option', { name: 'ann/1.jpg' }).dblclick();
    await dragPoint(studio, [300, 250], [by, 0]);
    await studio.stored(ACTIONS).toEqual(['import', 'edit']);
    return studio;
  };
  await correct(theirs, -10);
  const { menu, type, press, stored, points } = await correct(ours, 10);

  await menu('Manage', 'Merge a colleague’s library…');
  await type('Their library folder', theirs);
  await press('Merge');
  await press('Review the conflicts');
  expect(points('ann/1.jpg')[0]).toBeCloseTo(310, 0);
  await press('Take theirs');
  await stored('SELECT count(*) FROM conflicts').toEqual([0]);
  expect(points('ann/1.jpg')[0]).toBeCloseTo(290, 0);
});
