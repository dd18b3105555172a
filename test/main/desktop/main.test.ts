import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { standInElectron } from '../../support/electron.ts';
import { scratch } from '../../support/scratch.ts';

const PATIENCE = { timeout: 30_000, interval: 5 };

async function startDesktop(args: string[], userData = scratch()) {
  const { electron, state } = standInElectron(userData);
  vi.resetModules();
  vi.doMock('electron', () => electron);
  vi.spyOn(process, 'argv', 'get').mockReturnValue(['electron', '.', '--no-first-run', ...args]);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('../../../src/main/desktop/main.ts');
  await vi.waitUntil(() => log.mock.calls.length > 0, PATIENCE);
  vi.restoreAllMocks();
  const exited = () => vi.waitUntil(() => state.exitCode !== undefined, PATIENCE);
  onTestFinished(async () => {
    electron.app.quit();
    await exited();
  });
  const items = (menu) => menu.flatMap((item) => [item, ...items(item.submenu ?? [])]);
  const window = () => electron.BrowserWindow.getAllWindows()[0];
  const library = async () => {
    const response = await state.answer(new Request('lineament://studio/api/trpc/library.info'));
    return window() && (await response.json()).result.data.dir;
  };
  return {
    ...electron,
    state,
    exited,
    window,
    shows: (dir: string) => expect.poll(library, PATIENCE).toBe(dir),
    click(label: string, chosen?: string) {
      electron.dialog.showOpenDialog.mockResolvedValue({ filePaths: chosen ? [chosen] : [] });
      items(state.menu)
        .find((item) => item.label === label)
        .click();
    },
  };
}

test('New Library, Open, Open Recent and a second start each replace the window', async () => {
  const [first, second, userData] = [scratch(), scratch(), scratch()];
  const desktop = await startDesktop(['--library', first], userData);
  await desktop.shows(first);
  desktop.click('New Library…', second);
  await desktop.shows(second);
  desktop.click('Open Library…', first);
  await desktop.shows(first);
  desktop.click(second);
  await desktop.shows(second);
  desktop.app.emit('second-instance', {}, [], '', { dir: first });
  await desktop.shows(first);
  expect([desktop.dialog.showErrorBox.mock.calls, desktop.state.exitCode]).toEqual([[], undefined]);

  desktop.window().close();
  await desktop.exited();
  await (await startDesktop([], userData)).shows(first);
});

test('unsaved edits keep the window through a switch and a quit, until the user leaves anyway', async () => {
  const [first, second] = [scratch(), scratch()];
  const desktop = await startDesktop([`--library=${first}`]);
  const ask = desktop.dialog.showMessageBoxSync.mockReturnValue(0);
  desktop.window().unsaved = true;
  desktop.click('New Library…', second);
  await vi.waitUntil(() => ask.mock.calls.length === 1, PATIENCE);
  desktop.app.quit();
  await vi.waitUntil(() => ask.mock.calls.length === 2, PATIENCE);
  await desktop.shows(first);
  ask.mockReturnValue(1);
  desktop.click('Open Library…', second);
  await desktop.shows(second);
  expect(desktop.state.exitCode).toBeUndefined();
});

test('a second Quit waits for the library to close', async () => {
  const library = scratch();
  const desktop = await startDesktop(['--library', library]);
  const log = join(library, 'library.sqlite-wal');
  expect(existsSync(log)).toBe(true);
  const exit = vi.spyOn(desktop.app, 'exit').mockImplementation(() => {
    desktop.state.exitCode ??= Number(existsSync(log));
  });
  desktop.app.once('will-quit', () => queueMicrotask(() => desktop.app.quit()));
  desktop.app.quit();
  await desktop.exited();
  expect([exit.mock.calls.length > 0, desktop.state.exitCode]).toEqual([true, 0]);
});
