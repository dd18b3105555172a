import { posix } from 'node:path';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { batches, type Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';

/** One named thing may have several ids, as a video has several frames. */
type Row = [id: number, name: string, thing: string | number];
type Index = Map<string, Row[]>;

type Finder = (key: string) => Promise<number[][]>;

const ROWS_AT_ONCE = 5000;

/** Tries the normalisations from the strictest to the loosest, and returns the ids of the first that matches. */
function finder(rows: Row[], spellings: ((name: string) => string)[]): Finder {
  const indexes: Index[] = [];
  const indexBy = async (spell: (name: string) => string): Promise<Index> => {
    const index: Index = new Map();
    for (const batch of batches(rows, ROWS_AT_ONCE)) {
      for (const row of batch) {
        const spelling = spell(row[1]);
        if (!index.get(spelling)?.push(row)) index.set(spelling, [row]);
      }
      await yieldToEventLoop();
    }
    return index;
  };
  return async (key) => {
    for (const [i, spell] of spellings.entries()) {
      const alike = (indexes[i] ??= await indexBy(spell)).get(spell(key));
      if (alike)
        return Array.from(Map.groupBy(alike, (row) => row[2]).values(), (own) => own.map(([id]) => id));
    }
    return [];
  };
}

export function subjectsByName(library: Library, datasetId: number): Finder {
  const rows = library.tuples<[number, string, number]>(
    `SELECT coalesce(merged_into, id), name, coalesce(merged_into, id) FROM subjects WHERE NOT removed AND
       (dataset_id = :datasetId OR id IN (SELECT merged_into FROM subjects WHERE dataset_id = :datasetId))`,
    { datasetId },
  );
  // Spreadsheets turn 007 into 7.
  return finder(rows, [(name) => name, (name) => name.toLowerCase().replace(/^0+(?=\d+$)/, '')]);
}

export async function framesByName(library: Library, datasetId: number): Promise<Finder> {
  const rows: Row[] = [];
  for (const ids of batches(
    selectIds(library, { datasetIds: [datasetId], excluded: 'show' }),
    ROWS_AT_ONCE,
  )) {
    const names = 'SELECT frames.id, name, name FROM json_each(?) CROSS JOIN frames ON frames.id = value';
    rows.push(...library.tuples<Row>(names, JSON.stringify(ids)));
    await yieldToEventLoop();
  }
  const path = (name: string): string => posix.normalize(name.replaceAll('\\', '/')).normalize();
  const loose = (name: string): string => path(name).toLowerCase();
  // A key that names a folder must not match a file of the same name in another.
  const bare = finder(rows, [(name) => posix.basename(loose(name)), (name) => posix.parse(loose(name)).name]);
  const whole = finder(rows, [path, loose]);
  return async (key) => {
    const exact = await whole(key);
    return exact.length > 0 || path(key).includes('/') ? exact : bare(key);
  };
}
