import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.ts';

/** For each job, by its signal: the last file that it read. */
const lastRead = new WeakMap<AbortSignal, string>();

/** For a file that was there earlier in the job. A result that went on without it would pass for a whole one. */
export function requireStillThere(path: string): void {
  if (existsSync(path)) return;
  throw new InputError(
    `${path} went away while the work was under way. Bring its folder or disk back, and run the command again.`,
  );
}

export function noteRead(job: AbortSignal, path: string): void {
  lastRead.set(job, path);
}

/** After a picture could not be read: one bad file is skipped, but the loss of the whole source ends the job. */
export function requireSource(job: AbortSignal): void {
  const path = lastRead.get(job);
  if (path !== undefined) requireStillThere(path);
}
