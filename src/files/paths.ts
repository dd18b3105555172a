import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
  type Stats,
} from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep, relative } from 'node:path';

/** Makes a typed path absolute. `~` is the home folder, and a relative path starts from `from`. */
export function fullPath(typed: string, from = '.'): string {
  return /^~([/\\]|$)/.test(typed) ? resolve(join(homedir(), typed.slice(1))) : resolve(from, typed);
}

function orUndefined<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** Returns the status of what a path leads to, or undefined if it cannot be reached. */
export function statOf(path: string): Stats | undefined {
  return orUndefined(() => statSync(path, { throwIfNoEntry: false }));
}

/** Is like `statOf`, but does not follow a link. */
export function entryAt(path: string): Stats | undefined {
  return orUndefined(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Lists a folder. The list is empty if the folder is absent or cannot be read. */
export function namesIn(folder: string): string[] {
  return orUndefined(() => readdirSync(folder)) ?? [];
}

/** Follows links and takes the disk's letter case, as far as the path exists. */
export function realPath(path: string): string {
  const real = orUndefined(() => realpathSync.native(path));
  return real ?? (dirname(path) === path ? path : join(realPath(dirname(path)), basename(path)));
}

/** Returns the path if it exists, or else the nearest folder above it that does. */
export function nearestExisting(path: string): string {
  return statOf(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** Lists the folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...foldersAbove(parent)];
}

/** A folder is within itself. */
export function isWithin(folder: string, path: string): boolean {
  return (path + sep).startsWith(join(folder, sep));
}

/** Returns the path relative to `folder`, with `/` between the parts. */
export function nameFrom(folder: string, path: string): string {
  const name = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
  return sep === '/' ? name : name.replaceAll(sep, '/');
}

/** Returns the deepest folder that holds `folder` and all of `paths`. */
export function commonFolder(folder: string, paths: Iterable<string>): string {
  let common = folder;
  for (const path of paths) {
    while (!isWithin(common, path) && dirname(common) !== common) common = dirname(common);
  }
  return common;
}

/** Reads up to `count` bytes from the start of a file. */
export function firstBytes(path: string, count: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafe(count);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

/** Two hard links to one file count as the same file. */
export function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => orUndefined(() => statSync(path, { bigint: true })));
  if (!first || !second) return false;
  // Some network drives give every file the number 0.
  return first.ino ? first.dev === second.dev && first.ino === second.ino : realPath(a) === realPath(b);
}
