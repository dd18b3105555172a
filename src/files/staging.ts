/**
 * Staging folders are hidden folders for unfinished output. Each name holds its process's id, so that those of killed
 * processes can be deleted.
 */
import { hash, randomBytes, randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { entryAt, namesIn } from './paths.ts';

const STAGING = /^\.lineament-(?:([\da-f]{8})-(\d+)-)?[\da-f]{12}$/;
const HOST = hash('sha256', hostname()).slice(0, 8);
/** Another machine's process cannot be asked whether it lives. This is longer than any job. */
const ABANDONED_MS = 7 * 24 * 3_600_000;

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // In a container, nobody may collect a killed process, which then stays listed in the state Z.
    return process.platform !== 'linux' || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isAbandoned(folder: string, name: string): boolean {
  const [matched, host, pid] = STAGING.exec(name) ?? [];
  const entry = matched && entryAt(join(folder, name));
  if (!entry || !entry.isDirectory()) return false;
  // Version 0.1.0 put no process in the name.
  if (!host) return true;
  return host === HOST ? !isRunning(Number(pid)) : Date.now() - entry.mtimeMs > ABANDONED_MS;
}

export function isStaging(folder: string): boolean {
  return STAGING.test(basename(folder));
}

/** Deletes what processes that have died were still writing in a folder. */
export function clearStaging(folder: string): void {
  for (const name of namesIn(folder).filter((one) => isAbandoned(folder, one))) {
    try {
      rmSync(join(folder, name), { recursive: true, force: true });
    } catch {
      // The folder is another user's, whose own next run deletes it.
    }
  }
}

/** A new folder that is deleted, with all that is in it, at the end of its scope. Scans ignore it. */
export class Staging implements Disposable {
  readonly path: string;

  constructor(parent: string) {
    clearStaging(parent);
    this.path = join(parent, `.lineament-${HOST}-${process.pid}-${randomBytes(6).toString('hex')}`);
    mkdirSync(this.path, { mode: parent === tmpdir() ? 0o700 : 0o777 });
  }

  [Symbol.dispose](): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}

/** A temporary file with no name: no other program can open it, and it is gone however the process ends. */
export class ScratchFile implements Disposable {
  readonly descriptor: number;

  constructor() {
    const path = join(tmpdir(), `lineament-${randomUUID()}`);
    this.descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
  }

  append(bytes: Uint8Array): void {
    writeFileSync(this.descriptor, bytes);
  }

  [Symbol.dispose](): void {
    closeSync(this.descriptor);
  }
}
