import { dirname, relative, sep } from 'node:path';
import { isWithin } from '../../files/paths.ts';

/** Returns the path relative to `folder`, with `/` between the parts. */
export function nameFrom(folder: string, path: string): string {
  const name = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
  return sep === '/' ? name : name.replaceAll(sep, '/');
}

/** Returns the deepest folder that holds `folder` and all of `paths`. */
export function commonFolder(folder: string, paths: Iterable<string>): string {
  let common = folder;
  for (const path of paths) {
    while (!isWithin(common, path) && dirname(common) !== common) common = dirname(common);
  }
  return common;
}

export function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
}
