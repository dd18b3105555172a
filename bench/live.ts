import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { launchBrowser } from '../test/support/browser.ts';
import { fakeCamera } from '../test/support/fake-camera.ts';
import { scratchFolder } from './command.ts';
import { atLeast, type BenchRow } from './row.ts';
import { serveStudio } from './served-studio.ts';

const WARM_UP_MS = 3000;
const SECONDS = 8;

/** Chromium's fake camera plays a real clip at 640 x 480, faster than the target so that a margin shows. */
export async function* benchLive(): AsyncGenerator<BenchRow> {
  using folder = scratchFolder();
  await using studio = await serveStudio(join(folder.path, 'library'));
  await using browser = await launchBrowser(await fakeCamera(folder.path, 300, 60));
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, permissions: ['camera'] });
  const press = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).click();
  /** Counts the different pictures that reach the canvas. */
  const paintedEachSecond = async (): Promise<number> => {
    await setTimeout(WARM_UP_MS);
    const count = await page.evaluate(`new Promise((resolve) => {
      const pictures = new Set();
      const { prototype } = CanvasRenderingContext2D;
      const { drawImage } = prototype;
      prototype.drawImage = function (picture, ...place) {
        if (picture instanceof ImageBitmap) pictures.add(picture);
        drawImage.call(this, picture, ...place);
      };
      setTimeout(() => resolve(pictures.size), ${1000 * SECONDS});
    })`);
    return Number(count) / SECONDS;
  };
  await page.goto(studio.address);
  await press('Live');
  await press('Start the camera');
  await page.getByText('frontal').waitFor();
  yield atLeast('Live: both models and the pose', await paintedEachSecond(), 'frames/s', 30);
  await press('Record');
  yield atLeast('Live: while recording', await paintedEachSecond(), 'frames/s', 30);
}
