import { existsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { InputError } from '../../../core/errors.ts';
import { libraryStaging, moveLibraryFile } from '../../../files/library-files.ts';
import { liveJobs } from '../../jobs/lease.ts';
import {
  backupName,
  Connection,
  DamagedLibrary,
  explainSqliteError,
  openDatabase,
} from '../../store/connection.ts';
import { Library } from '../../store/library.ts';
import { backedUpModelsDir, backupsDir, databaseFile, modelsDir } from '../../store/paths.ts';
import { clearThumbnails } from '../browse/pictures.ts';
import { reapplyRemovals } from '../remove/removal.ts';
import {
  backUp,
  backupFile,
  copyDatabase,
  copyModels,
  listBackups,
  modelFilesIn,
  onDatabaseThread,
  queryBackup,
} from './backups.ts';

export interface RestoreReport {
  restored: string;
  /** Where the state that was replaced is now: a backup, or a folder with the damaged files. */
  replaced: string;
  /** Subjects that were removed since the backup was made, and stay so. */
  removedAgain: string[];
}

/** It is unknown which ids a damaged database assigned after its backup, so new ids start this far beyond the backup's. */
const ID_GAPS: Record<string, number> = { frames: 10 ** 7, labels: 10 ** 7, subjects: 10 ** 6 };
const ID_GAP = 1000;

async function requireIntact(file: string): Promise<void> {
  if (!(await onDatabaseThread({ action: 'check', from: file })))
    throw new DamagedLibrary(`${file} is damaged.`);
}

/** Undefined if the library is damaged. */
async function openIfIntact(libraryDir: string): Promise<Library | undefined> {
  let library: Library | undefined;
  try {
    library = new Library(libraryDir, { create: false });
    await requireIntact(library.db.name);
    return library;
  } catch (error) {
    library?.close();
    if (explainSqliteError(error, libraryDir) instanceof DamagedLibrary) return undefined;
    throw error;
  }
}

function advanceSequence(copy: Connection, table: string, next: (last: number) => number): void {
  const last = copy.value('DELETE FROM sqlite_sequence WHERE name = ? RETURNING seq', table) ?? 0;
  copy.run('INSERT INTO sqlite_sequence VALUES (?, ?)', table, next(last));
}

/** Copies a backup beside the library, checked and brought up to date. */
async function stageBackup(libraryDir: string, name: string, staged: string): Promise<Connection> {
  const file = backupFile(libraryDir, name);
  let copy: Connection | undefined;
  try {
    if (statSync(file).size === 0) throw new DamagedLibrary(`${file} is empty.`);
    await copyDatabase(file, staged);
    copy = new Connection(openDatabase(staged, undefined, { copyOf: file }));
    await requireIntact(staged);
  } catch (error) {
    copy?.close();
    throw explainSqliteError(error, file) instanceof DamagedLibrary
      ? new InputError(`The backup ${name} is damaged. Choose another.`)
      : error;
  }
  await copyModels(libraryDir, modelFilesIn(copy), backedUpModelsDir(libraryDir), modelsDir(libraryDir));
  for (const model of modelFilesIn(copy)) {
    if (!existsSync(join(modelsDir(libraryDir), model)))
      copy.run('UPDATE models SET file = NULL WHERE file = ?', model);
  }
  return copy;
}

function rootsById(database: Connection): [string, number][] {
  return database.tuples('SELECT root, id FROM datasets');
}

/** A restore does not move files, so the datasets keep their current folders. */
function keepRoots(copy: Connection, roots: [string, number][]): void {
  for (const [root, id] of roots) copy.run('UPDATE datasets SET root = ? WHERE id = ?', root, id);
}

async function replaceIntact(library: Library, copy: Connection): Promise<string> {
  const { revision } = library;
  if (liveJobs(library).length > 0)
    throw new InputError('A job is running. Let it end or cancel it, then restore.');
  const replaced = await backUp(library.dir, 'before-restore');
  keepRoots(copy, rootsById(library));
  // Ids that were assigned since the backup are never reused.
  for (const [table, given] of library.tuples<[string, number]>('SELECT name, seq FROM sqlite_sequence'))
    advanceSequence(copy, table, (last) => Math.max(last, given));
  copy.run('UPDATE library SET revision = ?', revision + 1);
  copy.close();
  if (!(await onDatabaseThread({ action: 'replace', from: copy.db.name, to: library.db.name, revision })))
    throw new InputError('The library was changed meanwhile, so nothing was restored. Try again.');
  return join(backupsDir(library.dir), replaced);
}

function replaceDamaged(libraryDir: string, copy: Connection): string {
  keepRoots(copy, queryBackup(libraryDir, listBackups(libraryDir)[0]!.name, rootsById) ?? []);
  for (const table of copy.values<string>(`SELECT name FROM sqlite_schema WHERE sql LIKE '%AUTOINCREMENT%'`))
    advanceSequence(copy, table, (last) => last + (ID_GAPS[table] ?? ID_GAP));
  copy.close();
  const file = databaseFile(libraryDir);
  const folder = join(backupsDir(libraryDir), basename(backupName('damaged'), '.sqlite'));
  for (const part of [`${file}-wal`, `${file}-shm`, file].filter(existsSync))
    moveLibraryFile(libraryDir, part, join(folder, basename(part)));
  moveLibraryFile(libraryDir, copy.db.name, file);
  return folder;
}

/** Puts the library back as a backup has it (by default the newest), and keeps the state that this replaces. */
export async function restoreBackup(
  libraryDir: string,
  name = listBackups(libraryDir)[0]?.name,
  { withRemoved = false } = {},
): Promise<RestoreReport> {
  if (!name) throw new InputError(`There is no backup in ${backupsDir(libraryDir)}.`);
  using staging = libraryStaging(libraryDir);
  using copy = await stageBackup(libraryDir, name, join(staging.path, 'restored'));
  const madeAt = listBackups(libraryDir).find((backup) => backup.name === name)!.createdAt;
  using intact = await openIfIntact(libraryDir);
  const spared = new Set(intact?.values('SELECT id FROM frames'));
  const replaced = intact ? await replaceIntact(intact, copy) : replaceDamaged(libraryDir, copy);
  using library = new Library(libraryDir);
  const removedAgain = await reapplyRemovals(library, { madeAt, withRemoved, spared });
  // Some thumbnails may be of frames that no longer exist, and removing a subject would never find those.
  await clearThumbnails(libraryDir);
  return { restored: name, replaced, removedAgain };
}
