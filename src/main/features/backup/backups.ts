import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { messageOf } from '../../../core/errors.ts';
import {
  copyLibraryFile,
  libraryFilesIn,
  libraryStaging,
  moveLibraryFile,
  removeLibraryFiles,
} from '../../../files/library-files.ts';
import { isWithin, namesIn } from '../../../files/paths.ts';
import { backupName, Connection, explainSqliteError, openReadOnly } from '../../store/connection.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { ownRoot, removeFromFolder, rootsIn } from '../../store/own-files.ts';
import { backedUpModelsDir, backupsDir, databaseFile, modelsDir } from '../../store/paths.ts';
import type { DatabaseReply, DatabaseRequest } from './database-thread.ts';

const HOUR_MS = 3_600_000;
/** The newest few automatic backups are kept, and so is the last one of each of the latest days. */
const KEPT_NEWEST = 3;
const KEPT_DAYS = 7;

export interface Backup {
  name: string;
  /** It is `automatic`, `manual`, or the operation that it was made before, such as `before-merge`. */
  reason: string;
  createdAt: number;
  bytes: number;
}

/** Newest first. */
export function listBackups(libraryDir: string): Backup[] {
  const folder = backupsDir(libraryDir);
  const names = namesIn(folder).sort().reverse();
  return names.flatMap((name) => {
    const [, day, time, reason] = /^(\d{4}-\d\d-\d\d)T([\d.-]+Z)_([a-z-]+)\.sqlite$/.exec(name) ?? [];
    const stats = reason && statSync(join(folder, name), { throwIfNoEntry: false });
    return stats
      ? [{ name, reason, createdAt: Date.parse(`${day}T${time!.replaceAll('-', ':')}`), bytes: stats.size }]
      : [];
  });
}

export function backupFile(libraryDir: string, name: string): string {
  const backup = listBackups(libraryDir).find((backup) => backup.name === name);
  return join(backupsDir(libraryDir), requireFound(backup, `backup "${name}"`).name);
}

export async function removeBackup(libraryDir: string, name: string): Promise<void> {
  await removeBackups(libraryDir, [basename(backupFile(libraryDir, name))]);
}

/** Also deletes the model files and the library's own pictures that no other backup or the library refers to. */
async function removeBackups(libraryDir: string, names: string[]): Promise<void> {
  const roots = names.flatMap((name) => queryBackup(libraryDir, name, rootsIn) ?? []);
  await removeFromFolder(libraryDir, backupsDir(libraryDir), names);
  await removeUnlistedModels(libraryDir);
  await removeUnlistedPictures(libraryDir, roots);
}

async function removeUnlistedPictures(libraryDir: string, roots: string[]): Promise<void> {
  const folders = roots.flatMap((root) => ownRoot(libraryDir, root) ?? []);
  if (folders.length === 0) return;
  const listed = [
    queryDatabase(databaseFile(libraryDir), rootsIn),
    ...listBackups(libraryDir).map(({ name }) => queryBackup(libraryDir, name, rootsIn)),
  ]
    // A database that cannot be read may refer to any of the folders.
    .flatMap((some) => some ?? folders)
    .map((root) => ownRoot(libraryDir, root) ?? root);
  for (const folder of folders) {
    if (!listed.some((root) => isWithin(root, folder) || isWithin(folder, root)))
      await removeLibraryFiles(libraryDir, [folder]);
  }
}

/** Copies a consistent snapshot of a database into a single file. Every row is read, so a damaged database fails here. */
export async function copyDatabase(from: string, to: string): Promise<void> {
  openReadOnly(from).close();
  try {
    await onDatabaseThread({ action: 'copy', from, to });
  } catch (error) {
    throw explainSqliteError(error, /CORRUPT/.test(String((error as { code?: string }).code)) ? from : to);
  }
}

/** Model files never change, so one that `to` already has is not copied. Files that `from` lacks are skipped. */
export async function copyModels(
  libraryDir: string,
  files: string[],
  from: string,
  to: string,
): Promise<void> {
  for (const file of files) {
    if (existsSync(join(to, file)) || !existsSync(join(from, file))) continue;
    await copyLibraryFile(libraryDir, join(from, file), join(to, file));
  }
}

export function modelFilesIn(database: Connection): string[] {
  return database.values(
    `SELECT file FROM models WHERE file IS NOT NULL UNION
     SELECT base_file FROM personal_models JOIN models ON id = model_id WHERE file IS NOT NULL AND base_file IS NOT NULL`,
  );
}

export async function removeUnlistedModels(libraryDir: string): Promise<void> {
  const folder = backedUpModelsDir(libraryDir);
  const files = libraryFilesIn(libraryDir, folder, 'model').map((path) => basename(path));
  if (files.length === 0) return;
  const listed = listBackups(libraryDir).flatMap(
    ({ name }) => queryBackup(libraryDir, name, modelFilesIn) ?? files,
  );
  const unlisted = new Set(files).difference(new Set(listed));
  await removeFromFolder(libraryDir, folder, unlisted);
}

export async function backUp(libraryDir: string, reason: string): Promise<string> {
  const name = backupName(reason);
  using staging = libraryStaging(libraryDir);
  const copy = join(staging.path, 'backup');
  await copyDatabase(databaseFile(libraryDir), copy);
  moveLibraryFile(libraryDir, copy, join(backupsDir(libraryDir), name));
  const models = queryBackup(libraryDir, name, modelFilesIn) ?? [];
  await copyModels(libraryDir, models, modelsDir(libraryDir), backedUpModelsDir(libraryDir));
  return name;
}

/** Undefined if the backup cannot be read. */
export function queryBackup<Answer>(
  libraryDir: string,
  name: string,
  ask: (backup: Connection) => Answer,
): Answer | undefined {
  return queryDatabase(join(backupsDir(libraryDir), name), ask);
}

function queryDatabase<Answer>(file: string, ask: (database: Connection) => Answer): Answer | undefined {
  try {
    using database = new Connection(openReadOnly(file));
    return ask(database);
  } catch {
    return undefined;
  }
}

async function prune(libraryDir: string): Promise<void> {
  const automatic = listBackups(libraryDir).filter(({ reason }) => reason === 'automatic');
  const lastOfDay = [...Map.groupBy(automatic, ({ name }) => name.split('T')[0]).values()].map(
    ([last]) => last,
  );
  const kept = new Set([...automatic.slice(0, KEPT_NEWEST), ...lastOfDay.slice(0, KEPT_DAYS)]);
  const surplus = automatic.filter((backup) => !kept.has(backup)).map(({ name }) => name);
  await removeBackups(libraryDir, surplus);
}

/** Backs up a library that has changed since its last backup, at most once an hour. A failure only warns. */
export async function backUpIfDue(library: Library): Promise<void> {
  if (library.readOnly) return;
  try {
    const [last] = listBackups(library.dir);
    if (last && Math.abs(Date.now() - last.createdAt) < HOUR_MS) return;
    const saved = last ? queryBackup(library.dir, last.name, (backup) => backup.revision) : 0;
    if (saved === library.revision) return;
    await backUp(library.dir, 'automatic');
    await prune(library.dir);
  } catch (error) {
    console.error(`No backup was made. ${messageOf(error)}`);
  }
}

export async function onDatabaseThread(request: DatabaseRequest): Promise<boolean> {
  const thread = new Worker(createRequire(import.meta.url).resolve('#database-thread'), {
    workerData: request,
  });
  const [reply] = (await once(thread, 'message')) as [DatabaseReply];
  if ('code' in reply) throw new Database.SqliteError(reply.message, reply.code);
  return reply.succeeded;
}
