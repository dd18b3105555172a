import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MenuItemConstructorOptions } from 'electron';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LibrarySwitch } from '../../../src/main/desktop/library-switch.ts';
import { menuTemplate } from '../../../src/main/desktop/menu.ts';
import { recentLibraries, rememberLibrary } from '../../../src/main/desktop/recent-libraries.ts';
import { scratch } from '../../support/scratch.ts';

test('a window speaks to its own library until it has closed, and a refusal or a failure keeps it', async () => {
  const [first, second, damaged] = [scratch(), scratch(), scratch({ 'library.sqlite': 'x'.repeat(4096) })];
  const events: string[] = [];
  let agrees = false;
  const answering = async () =>
    (await (await libraries.fetch(new Request('lineament://studio/api/trpc/library.info'))).json()).result
      .data.dir;
  const libraries: LibrarySwitch = new LibrarySwitch(async () => {
    events.push(`shown on ${await answering()}`);
    return {
      async close() {
        events.push(`closing on ${await answering()}, busy ${libraries.busy}`);
        return agrees;
      },
    };
  });
  onTestFinished(() => libraries.close());
  await Promise.all([libraries.open(first), libraries.open(first), libraries.open(second)]);
  await expect(libraries.open(damaged)).rejects.toThrow('library.sqlite');
  expect(await answering()).toBe(first);
  agrees = true;
  await libraries.open(second);
  const closing = `closing on ${first}, busy true`;
  expect(events).toEqual([`shown on ${first}`, closing, closing, `shown on ${second}`]);
  await vi.waitFor(() => expect(libraries.busy).toBe(false));
});

test('recent libraries come newest first, once each, and only while they are there', () => {
  const file = join(scratch({ 'recent.json': '{ cut sho' }), 'recent.json');
  const [a, b] = [scratch({ 'library.sqlite': '' }), scratch({ 'library.sqlite': '' })];
  expect(recentLibraries(file)).toEqual([]);
  for (const dir of [a, b, a]) rememberLibrary(file, dir);
  expect(recentLibraries(file)).toEqual([a, b]);
  rmSync(join(b, 'library.sqlite'));
  rememberLibrary(file, a);
  expect(recentLibraries(file)).toEqual([a]);
  writeFileSync(join(b, 'library.sqlite'), '');
  expect(recentLibraries(file)).toEqual([a, b]);
});

test('the menu opens a recent library by its real path, and leaves Undo to the page', () => {
  const actions = { makeLibrary: vi.fn(), chooseLibrary: vi.fn(), openLibrary: vi.fn(), showFolder: vi.fn() };
  const flatten = (items: MenuItemConstructorOptions[]): MenuItemConstructorOptions[] =>
    items.flatMap((item) => [item, ...flatten((item.submenu ?? []) as MenuItemConstructorOptions[])]);
  const items = flatten(menuTemplate(['/R&D'], actions, false));
  (items.find(({ label }) => label === '/R&&D')!.click as () => void)();
  expect(actions.openLibrary).toHaveBeenCalledWith('/R&D');
  expect(items.filter(({ role }) => /undo|redo|selectAll|editMenu/.test(role ?? ''))).toEqual([]);
});
