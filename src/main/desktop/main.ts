import { parseArgs } from 'node:util';
import { app, BrowserWindow, dialog, nativeTheme, protocol } from 'electron';
import { PICK_ROUTE } from '../../contracts/pick.ts';
import { messageOf } from '../../core/errors.ts';
import { openBackend } from '../api/backend.ts';
import { defaultLibraryDir } from '../library/location.ts';
import { createSite } from '../serve/site.ts';
import { OPENED_LINE } from './handshake.ts';
import { installMenu } from './menu.ts';
import { pickNatively } from './pick.ts';

const SCHEME = 'lineament';
const HOME = `${SCHEME}://studio/`;

function createWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Lineament',
    width: 1440,
    height: 900,
    minWidth: 1024,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1c1f' : '#ffffff',
    // The spelling checker would download its dictionaries.
    webPreferences: { contextIsolation: true, sandbox: true, nodeIntegration: false, spellcheck: false },
  });
  const { webContents } = window;
  webContents.on('will-navigate', (event) => {
    if (!event.url.startsWith(HOME)) event.preventDefault();
  });
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  webContents.session.setSpellCheckerLanguages([]);
  return window;
}

async function open(): Promise<void> {
  await app.whenReady();
  // Not strict: Chromium's own switches are among the arguments.
  const { library } = parseArgs({ args: process.argv.slice(1), strict: false }).values;
  const libraryDir = typeof library === 'string' ? library : defaultLibraryDir();
  const backend = openBackend(libraryDir);
  app.once('will-quit', (event) => {
    event.preventDefault();
    void backend.close().finally(() => app.exit());
  });

  installMenu(libraryDir);
  const window = createWindow();
  app.on('second-instance', () => {
    if (window.isMinimized()) window.restore();
    window.focus();
  });
  const api = (request: Request): Promise<Response> =>
    new URL(request.url).pathname === PICK_ROUTE ? pickNatively(window, request) : backend.fetch(request);
  protocol.handle(SCHEME, createSite(api));
  await window.loadURL(HOME);
  console.log(OPENED_LINE);
}

protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
]);
app.on('window-all-closed', () => app.quit());

if (app.requestSingleInstanceLock()) {
  // Not awaited: Electron becomes ready only after this module has finished loading.
  open().catch((error: unknown) => {
    console.error(`Error: ${messageOf(error)}`);
    dialog.showErrorBox('Lineament cannot start', messageOf(error));
    app.exit(1);
  });
} else {
  console.log('Lineament is already open. Close its window first to open another library.');
  app.quit();
}
