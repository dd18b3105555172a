import { join } from 'node:path';
import { LRUCache } from 'lru-cache';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { foldersAbove } from '../../files/paths.ts';
import { foldName, listFolderOrNothing } from '../folder.ts';

/** Caches a few recent results for the length of one scan, which its options object identifies. */
export function perScan<T extends object>(
  compute: (path: string, scan: ScanOptions) => T,
  max = 64,
): (path: string, scan: ScanOptions) => T {
  const caches = new WeakMap<ScanOptions, LRUCache<string, T>>();
  return (path, scan) => {
    if (!caches.has(scan)) caches.set(scan, new LRUCache({ max, memoMethod: (key) => compute(key, scan) }));
    return caches.get(scan)!.memo(path);
  };
}

/** Maps the folded names of a folder's files and folders to their real names. */
export const childrenOf = perScan((path) => {
  const { files, folders } = listFolderOrNothing(path);
  return new Map([...files, ...folders].map((name) => [foldName(name), name]));
});

/** Finds the path of `parts` under `folder`, whatever their letter case. */
export function findBelow(folder: string, parts: string[], scan: ScanOptions): string | undefined {
  let path = folder;
  for (const part of parts) {
    const name = childrenOf(path, scan).get(foldName(part));
    if (name === undefined) return undefined;
    path = join(path, name);
  }
  return path;
}

/** This reaches from a clip's frames to the database, even if an archive was unpacked into its own folder. */
const LEVELS_TO_LABELS = 4;

/** Looks for any of `places` from `folder` upward, since labels lie beside a database's images, not among them. */
export function findAbove(folder: string, places: string[][], scan: ScanOptions): string | undefined {
  for (const above of [folder, ...foldersAbove(folder).slice(0, LEVELS_TO_LABELS)]) {
    for (const parts of places) {
      const found = findBelow(above, parts, scan);
      if (found) return found;
    }
  }
  return undefined;
}
