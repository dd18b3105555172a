import { posix } from 'node:path';
import type { Library } from './library.ts';

/** For each spelling of a name, the things it could mean, each with its ids. */
type Index = Map<string, Map<string | number, number[]>>;

/** Finds ids by the strictest spelling that anything answers to. */
function finder(
  rows: [id: number, name: string, thing: string | number][],
  spellings: ((name: string) => string)[],
): (key: string) => number[][] {
  const indexes: Index[] = [];
  const indexBy = (spell: (name: string) => string): Index => {
    const index: Index = new Map();
    for (const [id, name, thing] of rows) {
      const things = index.get(spell(name)) ?? new Map<string | number, number[]>();
      index.set(spell(name), things);
      if (things.has(thing)) things.get(thing)!.push(id);
      else things.set(thing, [id]);
    }
    return index;
  };
  return (key) => {
    for (const [i, spell] of spellings.entries()) {
      const things = (indexes[i] ??= indexBy(spell)).get(spell(key));
      if (things) return [...things.values()];
    }
    return [];
  };
}

export function subjectsByName(library: Library, datasetId: number): (key: string) => number[][] {
  const rows = library.tuples<[number, string, number]>(
    `SELECT coalesce(merged_into, id), name, coalesce(merged_into, id) FROM subjects WHERE NOT removed AND
       (dataset_id = :datasetId OR id IN (SELECT merged_into FROM subjects WHERE dataset_id = :datasetId))`,
    { datasetId },
  );
  // Spreadsheets turn 007 into 7.
  return finder(rows, [(name) => name, (name) => name.toLowerCase().replace(/^0+(?=\d+$)/, '')]);
}

export function framesByName(library: Library, datasetId: number): (key: string) => number[][] {
  const rows = library.tuples<[number, string, string]>(
    'SELECT id, name, name FROM frames WHERE dataset_id = ?',
    datasetId,
  );
  const path = (name: string): string => posix.normalize(name.replaceAll('\\', '/')).normalize();
  const loose = (name: string): string => path(name).toLowerCase();
  // A key that names a folder must not match a file of the same name in another.
  const bare = finder(rows, [(name) => posix.basename(loose(name)), (name) => posix.parse(loose(name)).name]);
  const whole = finder(rows, [path, loose]);
  return (key) => (whole(key).length > 0 || path(key).includes('/') ? whole(key) : bare(key));
}
