/** `npm run screenshots`: takes the pictures in docs/images from a new sample lab. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright';
import sharp from 'sharp';
import { scratchFolder } from '../bench/command.ts';
import { serveStudio } from '../bench/served-studio.ts';
import { launchBrowser } from '../test/support/browser.ts';

const IMAGES = join(import.meta.dirname, '../docs/images');
/** Canvases and charts draw a moment after their data has come. */
const SETTLING_MS = 2500;

process.env.LINEAMENT_AUTHOR = 'lab';
mkdirSync(IMAGES, { recursive: true });
using library = scratchFolder();
await using studio = await serveStudio(library.path);
await using browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: 'reduce' });
page.setDefaultTimeout(600_000);
const button = (name: string): Locator => page.getByRole('button', { name, exact: true });

async function take(name: string, ready: Locator, colorScheme: 'light' | 'dark'): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await ready.first().waitFor();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(SETTLING_MS);
  await sharp(await page.screenshot())
    .webp({ quality: 80 })
    .toFile(join(IMAGES, `${name}.webp`));
}

await page.goto(studio.address);
await take('first-start', button('Build the sample lab'), 'light');
await button('Build the sample lab').click();
await button('Compare SDM and adaptive').click();
await take('compare', page.locator('[data-series]'), 'light');

// One frame of each clip, so that every subject shows.
await button('Library').click();
await page.getByLabel('Search file names').fill('0020');
await take('library', page.locator('[aria-posinset="21"] canvas'), 'light');
await page.locator('[aria-posinset="9"]').dblclick();
await take('annotate', page.locator('figure[aria-busy=false]'), 'dark');
await button('Inspect').click();
await take('inspect', page.getByRole('figure'), 'dark');
