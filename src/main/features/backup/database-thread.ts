/**
 * The entry point of a thread that copies, checks or replaces a whole database. That takes seconds in a large library,
 * during which the main thread must keep answering.
 */
import { statSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';

export type DatabaseRequest = { from: string } & (
  { action: 'check' } | { action: 'copy'; to: string } | { action: 'replace'; to: string; revision: number }
);

/** An error loses its class and its code on the way between threads, so it travels as plain data. */
export type DatabaseReply = { succeeded: boolean } | { message: string; code: string };

const ALL_PAGES = 2 ** 31 - 1;

/**
 * Writes through SQLite's own locks, so that other processes with `to` open see the change. Returns false, with nothing
 * changed, if `to` is being written or is no longer at `revision`.
 */
async function replace(source: Database.Database, to: string, revision: number): Promise<boolean> {
  const target = new Database(to);
  const changed = new Error('The library has changed.');
  const modifiedAt = (): bigint => statSync(to, { bigint: true }).mtimeNs;
  const atRevision = (): boolean => target.prepare('SELECT revision FROM library').pluck().get() === revision;
  try {
    // With a rollback journal the write lock shuts out readers too, but then every commit changes the file itself.
    const [before, wasAtRevision] = [modifiedAt(), atRevision()];
    const hasLog = target.pragma('journal_mode', { simple: true }) === 'wal';
    // The first call comes with the write lock taken. One step then copies every page, so no write can come between.
    const progress = (): number => {
      if (!(hasLog ? atRevision() : wasAtRevision && modifiedAt() === before)) throw changed;
      return ALL_PAGES;
    };
    return (await source.backup(to, { progress })).totalPages > 0;
  } catch (error) {
    if (error === changed) return false;
    throw error;
  } finally {
    target.close();
  }
}

async function perform(request: DatabaseRequest): Promise<boolean> {
  const source = new Database(request.from, { readonly: true });
  try {
    if (request.action === 'check') return source.pragma('quick_check(1)', { simple: true }) === 'ok';
    if (request.action === 'replace') return await replace(source, request.to, request.revision);
    source.prepare('VACUUM INTO ?').run(request.to);
    return true;
  } finally {
    source.close();
  }
}

const reply: DatabaseReply = await perform(workerData as DatabaseRequest).then(
  (succeeded) => ({ succeeded }),
  ({ message, code }: NodeJS.ErrnoException) => ({ message, code: String(code) }),
);
parentPort!.postMessage(reply);
