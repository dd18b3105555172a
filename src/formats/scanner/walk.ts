import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Skipped } from '../../core/records/frame.ts';
import { isWithin } from '../../files/paths.ts';
import { databaseLayouts } from '../databases/index.ts';
import type { Layout } from '../databases/layout.ts';
import { listFolder, type Folder } from '../folder.ts';
import { reasonOf } from '../text.ts';

const MAX_FOLDER_DEPTH = 64;
const YIELD_INTERVAL_MS = 50;

/** Runs a decoder on a file, so that a job can name the file if the decoder crashes. */
export type Reading = <T>(file: string, read: () => Promise<T>) => Promise<T>;

export interface ScanHooks {
  /** Stops the search for labels, which comes before the first finding. */
  signal?: AbortSignal;
  /** Receives the number of records of annotation files that the search has read. */
  progress?(records: number): void;
  reading?: Reading;
}

/** A folder that no layout recognises holds loose pictures and label files. */
export type Visit = { folder: Folder; layout?: Layout } | { skipped: Skipped };

/** Says whether to enter the folder `name`, which is `depth` levels below the start. */
export type Enter = (name: string, depth: number) => boolean;

let lastYield = 0;

/** Files are read synchronously, for speed. This lets a cancel and other jobs through. */
export async function yieldToEventLoop(): Promise<void> {
  if (performance.now() - lastYield < YIELD_INTERVAL_MS) return;
  await setImmediate();
  lastYield = performance.now();
}

/** Visits each folder once, parents first, in natural order. */
export async function* walk(root: string, enter: Enter = () => true): AsyncGenerator<Visit> {
  const seen = new Set<string>();
  const pending = [{ path: root, depth: 0 }];
  let realRoot: string | undefined;

  const visit = (path: string, depth: number): Visit => {
    const skip = (reason: string): Visit => ({ skipped: { file: path, reason } });
    if (depth > MAX_FOLDER_DEPTH) return skip(`It is nested more than ${MAX_FOLDER_DEPTH} folders deep.`);
    try {
      const real = realpathSync.native(path);
      if (seen.has(real) || (realRoot && isWithin(real, realRoot))) {
        return skip('It is a link to a folder that was already read, or that holds this one.');
      }
      realRoot ??= real;
      if (real !== join(realRoot, path.slice(root.length)) && isWithin(realRoot, real)) {
        return skip('It is a link to a folder that is read under its own name.');
      }
      seen.add(real);
      const folder = listFolder(path);
      return { folder, layout: databaseLayouts.find((layout) => layout.recognises(folder)) };
    } catch (error) {
      return skip(reasonOf(error));
    }
  };

  for (let next; (next = pending.pop());) {
    await yieldToEventLoop();
    const found = visit(next.path, next.depth);
    yield found;
    if ('skipped' in found) continue;
    const depth = next.depth + 1;
    for (const name of found.folder.folders.toReversed()) {
      if (enter(name, depth)) pending.push({ path: join(next.path, name), depth });
    }
  }
}
