/** Writes and deletes in a library's folder. Nothing here touches a file that is not the library's own. */
import * as fs from 'node:fs';
import { copyFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../core/errors.ts';
import { writing } from './faults.ts';
import { isReadOnlyLibrary, libraryFileKind, type LibraryFileKind } from './library-names.ts';
import { namesIn } from './paths.ts';
import { isStaging, Staging } from './staging.ts';

export function readOnlyMessage(libraryDir: string): string {
  return `The library in ${libraryDir} is read-only. Copy its folder to change it.`;
}

export function requireWritable(libraryDir: string): void {
  if (isReadOnlyLibrary(libraryDir)) throw new InputError(readOnlyMessage(libraryDir));
}

function requireOwn(libraryDir: string, path: string): void {
  requireWritable(libraryDir);
  if (!libraryFileKind(libraryDir, path))
    throw new InputError(`${path} is not the library's own file, and is in its way. Move it elsewhere.`);
}

/** Lists the library's own files of one kind in one of its folders. */
export function libraryFilesIn(libraryDir: string, folder: string, kind: LibraryFileKind): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((path) => libraryFileKind(libraryDir, path) === kind);
}

/** Only its user may look into a new library, since it holds faces. */
export function makeLibraryFolder(libraryDir: string): void {
  writing(libraryDir, () => fs.mkdirSync(libraryDir, { recursive: true, mode: 0o700 }));
}

/** Makes the folder for a file of the library's that SQLite or a worker is about to write. */
export function prepareLibraryFile(libraryDir: string, path: string): void {
  requireOwn(libraryDir, path);
  writing(path, () => fs.mkdirSync(dirname(path), { recursive: true }));
}

/** Writes the file atomically. Unless it is a `cache`, it is also flushed to the disk. */
export async function writeLibraryFile(
  libraryDir: string,
  path: string,
  content: string | Uint8Array,
  { cache = false } = {},
): Promise<void> {
  prepareLibraryFile(libraryDir, path);
  await writeFileAtomic(path, Buffer.from(content), { fsync: !cache });
}

/** Streams a file that must be new. */
export async function addLibraryFile(
  libraryDir: string,
  path: string,
  content: Uint8Array | AsyncIterable<Uint8Array>,
  { flush = false } = {},
): Promise<void> {
  prepareLibraryFile(libraryDir, path);
  await writeFile(path, content, { flag: 'wx', flush });
}

/** `from` is in a staging folder, or is another of the library's files. */
export function moveLibraryFile(libraryDir: string, from: string, to: string): void {
  if (!isStaging(dirname(from))) requireOwn(libraryDir, from);
  prepareLibraryFile(libraryDir, to);
  writing(to, () => fs.renameSync(from, to));
}

/** Gives the copy's path, or undefined if there is no such file. The copy is writable even if the original is not. */
export function copyToStaging(from: string, staging: Staging, name: string): string | undefined {
  const copy = join(staging.path, name);
  try {
    fs.copyFileSync(from, copy, fs.constants.COPYFILE_FICLONE);
  } catch (error) {
    if (fs.existsSync(from)) throw error;
    return undefined;
  }
  fs.chmodSync(copy, 0o600);
  return copy;
}

/** Copies the file atomically. */
export async function copyLibraryFile(libraryDir: string, from: string, to: string): Promise<void> {
  using staging = libraryStaging(libraryDir);
  const copy = join(staging.path, 'copy');
  await copyFile(from, copy, fs.constants.COPYFILE_FICLONE);
  moveLibraryFile(libraryDir, copy, to);
}

export function libraryStaging(libraryDir: string): Staging {
  requireWritable(libraryDir);
  return writing(libraryDir, () => new Staging(libraryDir));
}

/** Deletes a file or a folder if it is the library's own, and otherwise leaves it alone. */
export function removeLibraryFile(libraryDir: string, path: string): void {
  requireWritable(libraryDir);
  if (libraryFileKind(libraryDir, path)) fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Deletes many of the library's files, and yields between them so that the window stays responsive. */
export async function removeLibraryFiles(libraryDir: string, paths: Iterable<string>): Promise<void> {
  requireWritable(libraryDir);
  for (const path of paths)
    if (libraryFileKind(libraryDir, path)) await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

/** Deletes a folder and those above it for as long as they are empty and `mayGo`. */
export function removeEmptyFolders(folder: string, mayGo: (folder: string) => boolean): void {
  try {
    for (let next = folder; mayGo(next); next = dirname(next)) fs.rmdirSync(next);
  } catch {
    // The folder is not empty.
  }
}
