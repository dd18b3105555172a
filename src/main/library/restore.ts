import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { InputError } from '../../core/errors.ts';
import { liveJobs } from '../jobs/lease.ts';
import { backUp, backupFile, copyDatabase, listBackups, partialFile } from './backups.ts';
import { backupName, Connection, DamagedLibrary, explained, openDatabase } from './database.ts';
import { Library } from './library.ts';
import { backupsDir, databaseFile, modelsDir, thumbnailsDir } from './location.ts';

export interface RestoreReport {
  restored: string;
  /** Where the state that was replaced is now: a backup, or a folder with the damaged files. */
  replaced: string;
}

function requireSound({ db }: Connection): void {
  const verdict = db.pragma('quick_check(1)', { simple: true });
  if (verdict !== 'ok') throw new DamagedLibrary(`${db.name} is damaged.`);
}

/** Undefined if the library is damaged. */
function openIfSound(libraryDir: string): Library | undefined {
  let library: Library | undefined;
  try {
    library = new Library(libraryDir, { create: false });
    requireSound(library);
    return library;
  } catch (error) {
    library?.close();
    if (explained(error, libraryDir) instanceof DamagedLibrary) return undefined;
    throw error;
  }
}

/** Copies a backup beside the library, checked and brought up to date. */
async function stage(libraryDir: string, name: string, staged: string): Promise<Connection> {
  const file = backupFile(libraryDir, name);
  let copy: Connection | undefined;
  try {
    if (statSync(file).size === 0) throw new DamagedLibrary(`${file} is empty.`);
    await copyDatabase(file, staged);
    copy = new Connection(openDatabase(staged));
    requireSound(copy);
  } catch (error) {
    copy?.db.close();
    throw explained(error, file) instanceof DamagedLibrary
      ? new InputError(`The backup ${name} is damaged. Choose another.`)
      : error;
  }
  for (const model of copy.values<string>('SELECT file FROM models WHERE file IS NOT NULL')) {
    if (!existsSync(join(modelsDir(libraryDir), model)))
      copy.run('UPDATE models SET file = NULL WHERE file = ?', model);
  }
  return copy;
}

/** Writes through SQLite's own locks, so other processes that have the library open see the change. */
async function replaceSound(library: Library, copy: Connection): Promise<string> {
  const { revision } = library;
  if (liveJobs(library).length > 0)
    throw new InputError('A job is running. Let it end or cancel it, then restore.');
  const replaced = await backUp(library.dir, 'before-restore');
  // Ids given out since the backup are not given out again.
  for (const [table, last] of library.tuples<[string, number]>('SELECT name, seq FROM sqlite_sequence')) {
    const own = copy.value('DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq', table) ?? 0;
    copy.run('INSERT INTO sqlite_sequence VALUES (?, ?)', table, Math.max(own, last));
  }
  copy.run('UPDATE library SET revision = ?', revision + 1);
  // The first call comes with the write lock taken; one step then copies all, so nothing comes between.
  const progress = (): number => {
    if (library.revision !== revision)
      throw new InputError('The library was changed meanwhile, so nothing was restored. Try again.');
    return 2 ** 31 - 1;
  };
  const { totalPages } = await copy.db.backup(library.db.name, { progress });
  if (totalPages === 0) throw new InputError('The library is busy, so nothing was restored. Try again.');
  return join(backupsDir(library.dir), replaced);
}

function replaceDamaged(libraryDir: string, copy: Connection): string {
  copy.db.close();
  const file = databaseFile(libraryDir);
  const folder = join(backupsDir(libraryDir), basename(backupName('damaged'), '.sqlite'));
  mkdirSync(folder);
  for (const part of [`${file}-wal`, `${file}-shm`, file].filter(existsSync))
    renameSync(part, join(folder, basename(part)));
  renameSync(copy.db.name, file);
  return folder;
}

/** Puts the library back as a backup has it (by default the newest), and keeps the state that this replaces. */
export async function restoreBackup(
  libraryDir: string,
  name = listBackups(libraryDir)[0]?.name,
): Promise<RestoreReport> {
  if (!name) throw new InputError(`There is no backup in ${backupsDir(libraryDir)}.`);
  const staged = await partialFile(libraryDir);
  let copy: Connection | undefined;
  let library: Library | undefined;
  try {
    copy = await stage(libraryDir, name, staged);
    library = openIfSound(libraryDir);
    const replaced = library ? await replaceSound(library, copy) : replaceDamaged(libraryDir, copy);
    // Some may be of frames that are gone now, which no removal would ever find.
    await rm(thumbnailsDir(libraryDir), { recursive: true, force: true });
    return { restored: name, replaced };
  } finally {
    library?.close();
    copy?.db.close();
    rmSync(staged, { force: true });
  }
}
