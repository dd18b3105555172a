import { existsSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { prepareLibraryFile, removeLibraryFile } from '../../files/library-files.ts';
import type { Library } from '../store/library.ts';

export const ACTIVE = `state IN ('queued', 'running')`;

/**
 * A job's lease is a lock on an empty file. The system frees it when its process dies, and never
 * because the process was slow or the machine slept, so no clock or process id has to be trusted.
 * SQLite takes the lock, since Node has no call for it.
 */
function leaseFile(libraryDir: string, jobId: number): string {
  return join(libraryDir, 'leases', String(jobId));
}

/** Returns the function that gives the lease up. */
export function takeLease(libraryDir: string, jobId: number): () => void {
  const file = leaseFile(libraryDir, jobId);
  prepareLibraryFile(libraryDir, file);
  const lock = new Database(file);
  lock.pragma('journal_mode = MEMORY');
  lock.exec('BEGIN EXCLUSIVE');
  return () => lock.close();
}

export function isLeased(libraryDir: string, jobId: number): boolean {
  const file = leaseFile(libraryDir, jobId);
  let probe: Database.Database | undefined;
  try {
    probe = new Database(file, { readonly: true, timeout: 0 });
    probe.pragma('user_version');
    return false;
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return true;
    if (existsSync(file)) throw error;
    return false;
  } finally {
    probe?.close();
  }
}

/** Call this only for a job that can no longer be resumed. */
export function removeLeaseFile(libraryDir: string, jobId: number): void {
  removeLibraryFile(libraryDir, leaseFile(libraryDir, jobId));
}

/** Ids of the jobs that some live process is working on or has queued. */
export function liveJobs(library: Library): number[] {
  return library.values(`SELECT id FROM jobs WHERE ${ACTIVE}`).filter((id) => isLeased(library.workDir, id));
}
