import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { LRUCache } from 'lru-cache';

/** Each core may be following a video of its own. */
const KEPT_OPEN = availableParallelism() + 3;
/** An open file cannot be moved or deleted on Windows, so none is held for long. */
const IDLE_MS = 15_000;

/** Returns a text that changes whenever the file does. */
export function versionOf(path: string): string {
  const { size, ctimeMs } = statSync(path);
  return `${size} ${ctimeMs} ${path}`;
}

/** Keeps the last few files open, and runs the work on each in the order in which it was asked for. */
export function openFiles<File extends { close(): void | Promise<void> }>(
  open: (path: string) => Promise<File>,
): <Result>(path: string, work: (file: File) => Promise<Result>) => Promise<Result> {
  const files = new LRUCache<string, { opened: Promise<File>; idle: Promise<unknown> }>({
    max: KEPT_OPEN,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    updateAgeOnGet: true,
    dispose({ opened, idle }) {
      // A failure to open has already reached those who asked for the file.
      idle.then(async () => (await opened).close()).catch(() => {});
    },
  });
  return async (path, work) => {
    const version = versionOf(path);
    const file = files.get(version) ?? { opened: open(path), idle: Promise.resolve() };
    const result = file.idle.then(async () => work(await file.opened));
    file.idle = result.catch(() => {});
    files.set(version, file);
    return result;
  };
}
