/**
 * Tells a library's own files from others in its folder. A lab may keep its own `models` or `backups` there too, so
 * the library's files are known by their names, which hold a random id or a time.
 */
import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../core/errors.ts';
import { firstBytes, foldersAbove, statOf, nameFrom } from './paths.ts';

export const DATABASE_NAME = 'library.sqlite';

const UUID = String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`;
const MOMENT = String.raw`\d{4}-\d\d-\d\dT[\d.-]+Z`;
const SQLITE_PARTS = '(?:-wal|-shm|-journal)?';

/** `head` is how the file starts, for the two kinds whose names a person might also choose. */
const KINDS = {
  database: { name: String.raw`library\.sqlite${SQLITE_PARTS}` },
  model: { name: String.raw`(?:backups/)?models/(?:(?:\d+|generic)-${UUID}|base-[\da-f]{16})\.model` },
  backup: { name: String.raw`backups/${MOMENT}_(?:[a-z-]+\.sqlite${SQLITE_PARTS}|damaged(?:/.+)?)` },
  unfinished: { name: String.raw`backups/${UUID}\.partial${SQLITE_PARTS}` },
  picture: { name: String.raw`(?:dropped|recordings|rendered)/(?:${UUID}|\d+-\d{13})(?:/.+)?` },
  upload: { name: String.raw`dropped/${UUID}\.partial(?:/.+)?` },
  removal: { name: String.raw`removals/${UUID}\.json` },
  thumbnail: { name: String.raw`thumbnails/\d+/\d+-\d+(?:\.\d+)?`, head: /^$|^\x82\xa5stamp/ },
  lease: { name: String.raw`leases/\d+`, head: /^$/ },
} satisfies Record<string, { name: string; head?: RegExp }>;

export type LibraryFileKind = keyof typeof KINDS;

const PATTERNS = Object.entries(KINDS).map(([kind, { name, ...rest }]) => ({
  kind: kind as LibraryFileKind,
  name: new RegExp(`^${name}$`, 'is'),
  head: 'head' in rest ? rest.head : undefined,
}));

/** Returns a file's first bytes, one character for each. */
export function headOf(path: string, bytes = 16): string {
  return statOf(path)?.size ? firstBytes(path, bytes).toString('latin1') : '';
}

function patternFor(libraryDir: string, path: string): (typeof PATTERNS)[number] | undefined {
  const name = nameFrom(libraryDir, path);
  return PATTERNS.find((pattern) => pattern.name.test(name));
}

/** Never opens the file, so it is quick but proves less than `libraryFileKind`. */
export function hasLibraryName(libraryDir: string, path: string): boolean {
  return patternFor(libraryDir, path) !== undefined;
}

/** Returns undefined if the path, which need not exist, is not the library's. */
export function libraryFileKind(libraryDir: string, path: string): LibraryFileKind | undefined {
  const known = patternFor(libraryDir, path);
  if (known?.head && (statOf(path)?.isDirectory() || !known.head.test(headOf(path)))) return undefined;
  return known?.kind;
}

/** Finds the library, open or not, that a path belongs to. */
export function libraryOwning(path: string): { dir: string; kind: LibraryFileKind } | undefined {
  for (const dir of foldersAbove(path)) {
    const kind = libraryFileKind(dir, path);
    if (kind && existsSync(join(dir, DATABASE_NAME))) return { dir, kind };
  }
  return undefined;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    // An administrator may write anywhere, but what is marked read-only is meant to stay as it is.
    return (statOf(path)!.mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

/** A new library is private, so a colleague's often cannot be opened. */
export function requireReadable(libraryDir: string): void {
  try {
    accessSync(join(libraryDir, DATABASE_NAME), constants.R_OK);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EACCES') return;
    throw new InputError(`You may not read ${libraryDir}. Ask its owner for permission, or for a copy.`);
  }
}

/** Whether a library exists that this user may only read. */
export function isReadOnlyLibrary(libraryDir: string): boolean {
  const database = join(libraryDir, DATABASE_NAME);
  return existsSync(database) && !(isWritable(database) && isWritable(libraryDir));
}
