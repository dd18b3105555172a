import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { app, BrowserWindow, dialog, Menu, protocol, shell } from 'electron';
import { PICK_ROUTE, pickRequest } from '../../contracts/file-choice.ts';
import { messageOf } from '../../core/errors.ts';
import { fullPath } from '../../files/paths.ts';
import { createSite } from '../serve/site.ts';
import { defaultLibraryDir } from '../store/paths.ts';
import { OPENED_LINE } from './launch.ts';
import { LibrarySwitch } from './library-switch.ts';
import { menuTemplate } from './menu.ts';
import { pickLibrary, pickNewLibrary, pickPath } from './pick.ts';
import { recentLibraries, rememberLibrary } from './recent-libraries.ts';
import { SCHEME, showStudio } from './window.ts';

// Parsing is not strict, because Chromium's own switches are among the arguments.
const options = { library: { type: 'string' } } as const;
const { library } = parseArgs({ args: process.argv.slice(1), options, strict: false }).values;
const asked = typeof library === 'string' ? fullPath(library) : undefined;
const recentFile = join(app.getPath('userData'), 'recent-libraries.json');

const libraries = new LibrarySwitch((dir) => {
  installMenu(dir);
  try {
    rememberLibrary(recentFile, dir);
  } catch (error) {
    console.error(`The library is not among the recent ones: ${messageOf(error)}`);
  }
  return showStudio(dir);
});

function theWindow(): BrowserWindow | undefined {
  return BrowserWindow.getAllWindows()[0];
}

function showError(error: unknown): void {
  console.error(`Error: ${messageOf(error)}`);
  dialog.showErrorBox('The library cannot be opened', messageOf(error));
}

function switchTo(choice: Promise<string | undefined> | string): void {
  void Promise.resolve(choice)
    .then((dir) => (dir ? libraries.open(dir) : undefined))
    .catch(showError)
    .finally(() => theWindow() ?? app.quit());
}

function installMenu(dir: string): void {
  const others = recentLibraries(recentFile).filter((other) => other !== dir);
  const template = menuTemplate(others, {
    makeLibrary: () => switchTo(pickNewLibrary(theWindow()!)),
    chooseLibrary: () => switchTo(pickLibrary(theWindow()!)),
    openLibrary: switchTo,
    showFolder: () => void shell.openPath(dir),
  });
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

async function answer(request: Request): Promise<Response> {
  if (new URL(request.url).pathname !== PICK_ROUTE) return libraries.fetch(request);
  return Response.json((await pickPath(theWindow()!, pickRequest.parse(await request.json()))) ?? null);
}

async function start(): Promise<void> {
  await app.whenReady();
  protocol.handle(SCHEME, createSite(answer));
  app.on('second-instance', (_event, _argv, _folder, data) => {
    const window = theWindow();
    if (window?.isMinimized()) window.restore();
    window?.focus();
    const { dir } = data as { dir?: string };
    if (dir) switchTo(dir);
  });
  const last = asked ? undefined : recentLibraries(recentFile)[0];
  // A last library that no longer opens must not lock the user out of the others.
  if (last && last !== defaultLibraryDir()) await libraries.open(last).catch(showError);
  if (!theWindow()) await libraries.open(asked ?? defaultLibraryDir());
  console.log(OPENED_LINE);
}

protocol.registerSchemesAsPrivileged([
  { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
]);
app.on('window-all-closed', () => libraries.busy || app.quit());
// Every Quit is held back, so that a second one cannot cut the last backup short. `app.exit` emits no further event.
app.on('will-quit', (event) => {
  event.preventDefault();
  void libraries.close().finally(() => app.exit());
});

if (app.requestSingleInstanceLock(asked ? { dir: asked } : {})) {
  // This is not awaited, because Electron becomes ready only after this module has finished loading.
  start().catch((error: unknown) => {
    showError(error);
    app.exit(1);
  });
} else {
  console.log('Lineament is already open, and its window takes over.');
  app.quit();
}
