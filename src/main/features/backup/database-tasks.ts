import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import Database from 'better-sqlite3';
import type { DatabaseReply, DatabaseRequest } from './database-thread.ts';

async function onThread(request: DatabaseRequest): Promise<boolean> {
  const thread = new Worker(createRequire(import.meta.url).resolve('#database-thread'), {
    workerData: request,
  });
  const [reply] = (await once(thread, 'message')) as [DatabaseReply];
  if ('code' in reply) throw new Database.SqliteError(reply.message, reply.code);
  return reply.succeeded;
}

export async function vacuumInto(from: string, to: string): Promise<void> {
  await onThread({ action: 'copy', from, to });
}

export function passesIntegrityCheck(file: string): Promise<boolean> {
  return onThread({ action: 'check', from: file });
}

/**
 * Writes through SQLite's own locks, so that other processes with `to` open see the change. Returns false,
 * with nothing changed, if `to` is being written or is no longer at `revision`.
 */
export function replaceDatabase(from: string, to: string, revision: number): Promise<boolean> {
  return onThread({ action: 'replace', from, to, revision });
}
