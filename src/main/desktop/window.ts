import { basename, join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { packageRoot } from '../installation.ts';
import type { LibraryWindow } from './library-switch.ts';
import { allowCameraOnly } from './permissions.ts';

export const SCHEME = 'lineament';
const HOME = `${SCHEME}://studio/`;

function mayLeave(window: BrowserWindow): boolean {
  const choice = dialog.showMessageBoxSync(window, {
    type: 'warning',
    message: 'Some edits are not saved yet.',
    detail: 'Lineament is still trying to save them.',
    buttons: ['Stay', 'Leave anyway'],
    defaultId: 0,
    cancelId: 0,
  });
  return choice === 1;
}

export async function showStudio(libraryDir: string): Promise<LibraryWindow> {
  const window = new BrowserWindow({
    name: 'studio',
    windowStatePersistence: true,
    title: `Lineament: ${basename(libraryDir)}`,
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1c1f' : '#ffffff',
    webPreferences: {
      preload: join(packageRoot(), 'out', 'preload', 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      // The spelling checker would download its dictionaries.
      spellcheck: false,
    },
  });
  const { webContents } = window;
  window.on('page-title-updated', (event) => event.preventDefault());
  webContents.on('will-navigate', (event) => {
    if (!event.url.startsWith(HOME)) event.preventDefault();
  });
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  allowCameraOnly(webContents.session, HOME);
  webContents.session.setSpellCheckerLanguages([]);

  let answerClose: ((closed: boolean) => void) | undefined;
  // Electron frees a window's name only after `closed` and its microtasks, and the next window needs that name.
  window.on('closed', () => setImmediate(() => answerClose?.(true)));
  webContents.on('will-prevent-unload', (event) => {
    if (mayLeave(window)) event.preventDefault();
    else answerClose?.(false);
  });
  await window.loadURL(HOME);
  return {
    close: () =>
      new Promise((resolve) => {
        answerClose = resolve;
        if (window.isDestroyed()) resolve(true);
        else window.close();
      }),
  };
}
