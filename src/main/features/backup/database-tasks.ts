/** What reads or writes a whole database takes seconds in a large library, so a thread does it. */
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';

const SCRIPT = `
  const { parentPort, workerData: { driver, action, from, to, revision } } = require('node:worker_threads');
  const Database = require(driver);
  const source = new Database(from, { readonly: true });
  const actions = {
    copy: () => void source.prepare('VACUUM INTO ?').run(to),
    check: () => source.pragma('quick_check(1)', { simple: true }),
    async replace() {
      const target = new Database(to);
      const changed = new Error();
      const stamp = () => require('node:fs').statSync(to, { bigint: true }).mtimeNs;
      const atRevision = () => target.prepare('SELECT revision FROM library').pluck().get() === revision;
      // With a rollback journal the write lock shuts out readers too, but then every commit changes the file itself.
      const [before, began] = [stamp(), atRevision()];
      const hasLog = target.pragma('journal_mode', { simple: true }) === 'wal';
      // The first call comes with the write lock taken; one step then copies all, so nothing comes between.
      const progress = () => {
        if (!(hasLog ? atRevision() : began && stamp() === before)) throw changed;
        return 2 ** 31 - 1;
      };
      try {
        return (await source.backup(to, { progress })).totalPages > 0;
      } catch (error) {
        if (error === changed) return false;
        throw error;
      } finally {
        target.close();
      }
    },
  };
  Promise.try(actions[action])
    .then((answer) => ({ answer }), ({ message, code }) => ({ failure: { message, code: String(code) } }))
    .then((outcome) => {
      source.close();
      parentPort.postMessage(outcome);
    });`;

async function onThread<Answer>(request: object): Promise<Answer> {
  const driver = createRequire(import.meta.url).resolve('better-sqlite3');
  const thread = new Worker(SCRIPT, { eval: true, workerData: { driver, ...request } });
  const [{ answer, failure }] = (await once(thread, 'message')) as [
    { answer: Answer; failure?: { message: string; code: string } },
  ];
  if (failure) throw new Database.SqliteError(failure.message, failure.code);
  return answer;
}

export function vacuumInto(from: string, to: string): Promise<void> {
  return onThread({ action: 'copy', from, to });
}

export async function passesIntegrityCheck(file: string): Promise<boolean> {
  return (await onThread({ action: 'check', from: file })) === 'ok';
}

/**
 * Writes through SQLite's own locks, so that other processes with `to` open see the change. Returns false,
 * with nothing changed, if `to` is being written or is no longer at `revision`.
 */
export function replaceDatabase(from: string, to: string, revision: number): Promise<boolean> {
  return onThread({ action: 'replace', from, to, revision });
}
