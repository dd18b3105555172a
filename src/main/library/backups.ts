import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { messageOf } from '../../core/errors.ts';
import { backupName, Connection, explained, openReadOnly } from './database.ts';
import { found, type Library } from './library.ts';
import { backupsDir, databaseFile, filesIn } from './location.ts';

const HOUR_MS = 3_600_000;
/** Of automatic backups, the newest few are kept, and the last of each of the latest days that have one. */
const KEPT_NEWEST = 3;
const KEPT_DAYS = 7;

export interface Backup {
  name: string;
  /** `automatic`, `manual`, or what it was made before. */
  reason: string;
  createdAt: number;
  bytes: number;
}

/** Newest first. */
export function listBackups(libraryDir: string): Backup[] {
  const folder = backupsDir(libraryDir);
  const names = filesIn(folder).sort().reverse();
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
  return join(backupsDir(libraryDir), found(backup, `backup "${name}"`).name);
}

export async function removeBackup(libraryDir: string, name: string): Promise<void> {
  await rm(backupFile(libraryDir, name));
}

/** The copy and its final sync take seconds in a large library, so a thread makes it. */
const COPY_SCRIPT = `
  const { driver, from, to } = require('node:worker_threads').workerData;
  new (require(driver))(from, { readonly: true }).prepare('VACUUM INTO ?').run(to);`;

/** Copies one moment of a database into a file that stands alone. Every row is read, so damage is not passed on. */
export async function copyDatabase(from: string, to: string): Promise<void> {
  openReadOnly(from).close();
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  try {
    await once(new Worker(COPY_SCRIPT, { eval: true, workerData: { driver, from, to } }), 'exit');
  } catch (error) {
    await rm(to, { force: true });
    const { message, code } = error as { message: string; code: string };
    throw explained(new Database.SqliteError(message, String(code)), /CORRUPT/.test(code) ? from : to);
  }
}

/** A path for a copy that is still being made or used. One that a crash leaves behind is cleared away later. */
export async function partialFile(libraryDir: string): Promise<string> {
  await mkdir(backupsDir(libraryDir), { recursive: true });
  return join(backupsDir(libraryDir), `${randomUUID()}.partial`);
}

export async function backUp(libraryDir: string, reason: string): Promise<string> {
  const name = backupName(reason);
  const partial = await partialFile(libraryDir);
  await copyDatabase(databaseFile(libraryDir), partial);
  await rename(partial, join(backupsDir(libraryDir), name));
  return name;
}

/** Undefined if the backup cannot be read. */
export function askBackup<Answer>(
  libraryDir: string,
  name: string,
  ask: (backup: Connection) => Answer,
): Answer | undefined {
  let db: Database.Database | undefined;
  try {
    db = openReadOnly(join(backupsDir(libraryDir), name));
    return ask(new Connection(db));
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

async function prune(libraryDir: string): Promise<void> {
  const automatic = listBackups(libraryDir).filter(({ reason }) => reason === 'automatic');
  const lastOfDay = [...Map.groupBy(automatic, ({ name }) => name.split('T')[0]).values()].map(
    ([last]) => last,
  );
  const kept = new Set([...automatic.slice(0, KEPT_NEWEST), ...lastOfDay.slice(0, KEPT_DAYS)]);
  const folder = backupsDir(libraryDir);
  const abandoned = filesIn(folder).filter(
    (name) => name.includes('.partial') && statSync(join(folder, name)).mtimeMs < Date.now() - HOUR_MS,
  );
  const surplus = automatic.filter((backup) => !kept.has(backup)).map(({ name }) => name);
  for (const name of [...surplus, ...abandoned]) await rm(join(folder, name), { force: true });
}

/** Backs up a library that has changed since its last backup, at most once an hour. A failure only warns. */
export async function backUpIfDue(library: Library): Promise<void> {
  try {
    const [last] = listBackups(library.dir);
    if (last && Math.abs(Date.now() - last.createdAt) < HOUR_MS) return;
    const saved = last
      ? askBackup(library.dir, last.name, (backup) => backup.value('SELECT revision FROM library'))
      : 0;
    if (saved === library.revision) return;
    await backUp(library.dir, 'automatic');
    await prune(library.dir);
  } catch (error) {
    console.error(`No backup was made. ${messageOf(error)}`);
  }
}
