/** How long each screen takes to answer, on a library and on one ten times as large. */
import { setTimeout as pause } from 'node:timers/promises';
import type { Browser, Page, Request } from 'playwright';
import { MOST_SUSPECTS } from '../src/contracts/review.ts';
import { Library } from '../src/main/store/library.ts';
import { launchBrowser } from '../test/support/browser.ts';
import { lineament, scratchFolder } from './command.ts';
import { pointing } from './features/faces.ts';
import { Bench } from './features/feature.ts';
import { growth, SCALE } from './features/growth.ts';
import type { BenchRow } from './row.ts';
import { serveStudio, type ServedStudio } from './served-studio.ts';
import { generateStudioLibrary } from './studio-library.ts';

/** A screen has answered once it has asked for nothing for this long. */
const QUIET_MS = 600;
const TIMEOUT_MS = 300_000;
const BUSY = '[aria-busy=true], .mantine-Loader-root';
/** What the window asks again and again, whatever is on screen. */
const POLL = /\/trpc\/((library\.info|jobs\.list),?)+(\?|$)/;
const THUMBNAILS = 60;

type Step = (page: Page) => Promise<void>;

function press(role: 'button' | 'menuitem' | 'tab', name: string | RegExp): Step {
  return (page) => page.getByRole(role, { name, exact: true }).first().click();
}

function manage(item: string): Step {
  return (page) => press('button', 'Manage')(page).then(() => press('menuitem', item)(page));
}

/** In the order in which they are taken. Each is a first visit. */
const STEPS: Record<string, Step> = {
  'Library, a dataset opened': press('button', 'large'),
  ...Object.fromEntries(
    ['Models', 'Inspect', 'Experiment', 'Schemes', 'Live', 'Compare'].map((name) => [
      name,
      press('button', name),
    ]),
  ),
  ...Object.fromEntries(
    ['Points', 'Subjects', 'Groups', 'Yaw'].map((name) => [`Compare, ${name}`, press('tab', name)]),
  ),
  'Suspect labels': manage('Suspect labels…'),
};

/** The first subject's come first, as only its frames have pictures. */
function addSuspects(dir: string, count: number): void {
  const library = new Library(dir);
  const finding = JSON.stringify({ fault: 'stray', points: [30], reason: 'A point is astray.' });
  library.write(() =>
    library.run(
      `INSERT INTO suspects (frame_id, face, label_id, score, finding)
       SELECT id, 0, label_id, 5 + id * 7919 % 10007 / 100.0 + 200 * (subject_id = 1), ?
       FROM frames WHERE labelled LIMIT ?`,
      finding,
      count,
    ),
  );
  library.close();
}

/** From the click to the last reply that the screen needs. */
async function answerSeconds(page: Page, step: Step): Promise<number> {
  const waiting = new Set<Request>();
  const clicked = await page.evaluateHandle(() => {
    const click = { at: Date.now() };
    addEventListener('click', () => (click.at = Date.now()), true);
    return click;
  });
  let last = 0;
  const ask = (request: Request): unknown => POLL.test(request.url()) || waiting.add(request);
  const answer = (request: Request): unknown => waiting.delete(request) && (last = Date.now());
  page.on('request', ask).on('requestfinished', answer).on('requestfailed', answer);
  await step(page);
  const start = await clicked.evaluate(({ at }) => at);
  last = Math.max(last, Date.now());
  while (waiting.size > 0 || Date.now() - last < QUIET_MS || (await page.locator(BUSY).count()) > 0) {
    if (Date.now() - start > TIMEOUT_MS) throw new Error('The screen never answered.');
    await pause(50);
  }
  page.off('request', ask).off('requestfinished', answer).off('requestfailed', answer);
  return (last - start) / 1000;
}

/** Refitting the subject's other frames goes on behind it, so Annotate has answered once it shows the picture. */
async function annotateSeconds(page: Page): Promise<number> {
  await page.keyboard.press('Escape');
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  const start = performance.now();
  await press('button', 'Annotate')(page);
  await page.waitForFunction(
    () => document.querySelector('figure.canvas-viewport[aria-busy=false]') !== null,
  );
  return (performance.now() - start) / 1000;
}

async function screenSeconds(browser: Browser, library: string): Promise<Map<string, number>> {
  await using studio = await serveStudio(library);
  await using page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  page.setDefaultTimeout(TIMEOUT_MS);
  const seconds = new Map<string, number>();
  await page.goto(studio.address);
  await page.locator('.cell canvas').first().waitFor();
  for (const [name, step] of Object.entries(STEPS)) seconds.set(name, await answerSeconds(page, step));
  return seconds.set('Annotate', await annotateSeconds(page));
}

/** None is cached yet, and all are asked for at once. */
async function thumbnailSeconds({ address, api }: ServedStudio, count: number): Promise<number> {
  const headers = { Authorization: `Bearer ${new URL(address).searchParams.get('token')}` };
  const ids = await api.editing.frameIds.query({ filter: {} });
  const start = performance.now();
  const made = await Promise.all(
    ids.map(async (id) => {
      const response = await fetch(new URL(`/api/frames/${id}/picture?maxSide=320`, address), { headers });
      await response.bytes();
      return response.ok;
    }),
  );
  if (made.filter(Boolean).length !== count) throw new Error('Some thumbnails were not made.');
  return (performance.now() - start) / 1000;
}

export async function* benchScreens(faces: string, frames = 25_000): AsyncGenerator<BenchRow> {
  await using browser = await launchBrowser();
  const times: Map<string, number>[] = [];
  const thumbnails: number[] = [];
  for (const scale of [1, SCALE]) {
    using folder = scratchFolder();
    const bench = new Bench(folder.path, faces);
    const [library, photos] = [bench.fresh(), bench.fresh()];
    await generateStudioLibrary(library, scale * frames);
    addSuspects(library, (scale * MOST_SUSPECTS) / SCALE);
    times.push(await screenSeconds(browser, library));
    await lineament(
      'import',
      await pointing(bench, scale * THUMBNAILS),
      '--library',
      photos,
      '--name',
      'data',
    );
    await using studio = await serveStudio(photos);
    thumbnails.push(await thumbnailSeconds(studio, scale * THUMBNAILS));
  }
  for (const [name, small] of times[0]!)
    yield growth({ name, size: frames, unit: 'frames' }, [small, times[1]!.get(name)!], 's');
  yield growth({ name: 'Thumbnails', size: THUMBNAILS, unit: 'photos' }, thumbnails, 's');
}
