import { dirname, join, posix } from 'node:path';
import type { Media } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { findBelow } from '../databases/nearby-folders.ts';
import { foldName, statOf } from '../folder.ts';
import { listZip, readZipMember } from '../media/zip.ts';
import { readText } from '../text.ts';

/**
 * Finds a file that a mesh names, beside it on disk or in its archive. Names are often written on another machine, so
 * letter case is ignored, and a path that leads nowhere is tried without its folders.
 */
export async function findCompanion(
  { path, entry }: Media,
  name: string,
  scan: ScanOptions,
): Promise<Media | undefined> {
  const parts = name.split(/[/\\]/).filter((part) => part && part !== '.');
  if (entry !== undefined) {
    const wanted = foldName(posix.join(posix.dirname(entry), parts.at(-1) ?? ''));
    const member = (await listZip(path)).find(
      (each) => each.length === wanted.length && foldName(each) === wanted,
    );
    return member === undefined ? undefined : { path, entry: member };
  }
  const folder = dirname(path);
  const found = [
    join(folder, ...parts),
    findBelow(folder, parts, scan),
    findBelow(folder, parts.slice(-1), scan),
  ].find((file) => file && statOf(file)?.isFile());
  return found ? { path: found } : undefined;
}

export async function textOf({ path, entry }: Media, maxBytes?: number): Promise<string> {
  return entry === undefined
    ? readText(path, maxBytes)
    : new TextDecoder().decode(await readZipMember(path, entry));
}
