import { dirname } from 'node:path';
import { dialog, type BrowserWindow } from 'electron';
import type { PickRequest } from '../../contracts/file-choice.ts';
import { InputError } from '../../core/errors.ts';
import { namesIn } from '../../files/paths.ts';
import { isLibrary } from './recent-libraries.ts';

/** Electron would otherwise open every dialog in Downloads. */
let lastFolder: string | undefined;

/** Undefined if the user cancels. */
export async function pickPath(
  window: BrowserWindow,
  { title, kind, extensions }: PickRequest,
): Promise<string | undefined> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title,
    ...(lastFolder && { defaultPath: lastFolder }),
    properties: kind === 'folder' ? ['openDirectory', 'createDirectory'] : ['openFile'],
    filters: extensions ? [{ name: extensions.join(', '), extensions }] : [],
  });
  const [path] = filePaths;
  if (path) lastFolder = dirname(path);
  return path;
}

export async function pickLibrary(window: BrowserWindow): Promise<string | undefined> {
  const dir = await pickPath(window, { title: 'Open a library', kind: 'folder' });
  if (dir && !isLibrary(dir)) throw new InputError(`There is no library in ${dir}.`);
  return dir;
}

export async function pickNewLibrary(window: BrowserWindow): Promise<string | undefined> {
  const dir = await pickPath(window, { title: 'Choose an empty folder for the library', kind: 'folder' });
  if (dir && namesIn(dir).some((name) => !name.startsWith('.')))
    throw new InputError(`${dir} is not empty. A new library needs a folder of its own.`);
  return dir;
}
