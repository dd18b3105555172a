import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.ts';

/** Holds the last file that each job read. A job is identified by its signal. */
const lastRead = new WeakMap<AbortSignal, string>();

/** Throws if a file that was there earlier in the job has gone, since a partial result would pass for a whole one. */
export function requireStillThere(path: string): void {
  if (existsSync(path)) return;
  throw new InputError(
    `${path} went away while the work was under way. Bring its folder or disk back, and run the command again.`,
  );
}

export function noteRead(job: AbortSignal, path: string): void {
  lastRead.set(job, path);
}

/** Call after a picture could not be read. One bad file is skipped, but the loss of the source ends the job. */
export function requireSource(job: AbortSignal): void {
  const path = lastRead.get(job);
  if (path !== undefined) requireStillThere(path);
}
