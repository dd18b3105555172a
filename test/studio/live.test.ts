import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { ADAPTIVE_STYLE, SDM_STYLE } from '../../src/core/report/marker-styles.ts';
import { launchBrowser } from '../support/browser.ts';
import { fakeCamera } from '../support/fake-camera.ts';
import { scratch } from '../support/scratch.ts';
import { expectAccessible } from './accessibility.ts';
import { openStudio, PATIENCE, shown } from './studio.ts';

async function openLive(flags: string[]) {
  const browser = await launchBrowser(flags);
  onTestFinished(() => browser.close());
  const studio = await openStudio(scratch(), browser);
  await studio.button('Live').click();
  await studio.button('Start the camera').click();
  return studio;
}

test('a refusal is explained; then both models and the pose show, and a recording outlives its window', async () => {
  const { page, button, painted, column, points } = await openLive(await fakeCamera(scratch(), 10, 5));
  await shown(page.getByText('The camera was refused')).toBeVisible();
  await page.context().grantPermissions(['camera']);
  await button('Try again').click();
  await expect.poll(() => painted(ADAPTIVE_STYLE.colour), PATIENCE).toBeGreaterThan(50);
  await page.getByLabel('Adaptive').uncheck();
  await expect.poll(() => painted(SDM_STYLE.colour), PATIENCE).toBeGreaterThan(50);
  await shown(page.getByRole('complementary')).toContainText(/frontal.*Yaw-?\d+°/);

  await expectAccessible(page, 'Live');

  await page.getByLabel('Subject').fill("O'Neil/..");
  await button('Record').click();
  const count = page.getByText(/\d+ frames saved in recording/);
  const confirmed = Number.parseInt((await count.textContent())!);
  await page.route('**/live.frame*', () => {});
  await shown(page.getByText('so nothing is being saved')).toBeVisible();
  await shown(page.getByText(/^(Recording|Confidence)$/)).toHaveCount(0);
  await page.close();
  const statuses = column('SELECT status FROM frames');
  expect(statuses.length).toBeGreaterThanOrEqual(confirmed);
  expect(new Set(statuses)).toEqual(new Set(['predicted']));
  expect(
    column('SELECT DISTINCT subjects.name FROM frames JOIN subjects ON subjects.id = subject_id'),
  ).toEqual(["O'Neil/.."]);
  expect(readdirSync(column('SELECT root FROM datasets')[0] as string)).toContain('000002.jpg');
  expect(points('000001.jpg')).toHaveLength(136);
});

test('a machine without a camera says so', async () => {
  const { page, button } = await openLive(['--use-fake-device-for-media-stream=device-count=0']);
  await shown(page.getByText('No camera was found')).toBeVisible();
  expect(await button('Record').isDisabled()).toBe(true);
});
