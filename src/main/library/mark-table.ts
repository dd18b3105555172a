import { posix } from 'node:path';
import { mark, type Mark } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { runJob } from '../jobs/worker-process.ts';
import { oneLine } from '../one-line.ts';
import { datasetById } from './datasets.ts';
import type { Library } from './library.ts';
import { putMark } from './marks.ts';

const fileColumns = ['file', 'filename', 'image'];

export interface TableReport {
  keyedBy: 'subject' | 'file';
  /** Rows that named something in the dataset. */
  matched: number;
  /** The keys of the other rows, with the reason. */
  unmatched: { key: string; reason: string }[];
  groups: string[];
}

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

function subjectsByName(library: Library, datasetId: number): (key: string) => number[][] {
  const rows = library.tuples<[number, string, number]>(
    `SELECT coalesce(merged_into, id), name, coalesce(merged_into, id) FROM subjects WHERE NOT removed AND
       (dataset_id = :datasetId OR id IN (SELECT merged_into FROM subjects WHERE dataset_id = :datasetId))`,
    { datasetId },
  );
  // Spreadsheets turn 007 into 7.
  return finder(rows, [(name) => name, (name) => name.toLowerCase().replace(/^0+(?=\d+$)/, '')]);
}

function framesByName(library: Library, datasetId: number): (key: string) => number[][] {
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

function marksIn(column: string, cell: string): Mark[] {
  if (!cell || !column) return [];
  if (/^tags?$/i.test(column)) {
    const names = cell.split(/[,;|]/).filter((name) => name.trim());
    return names.map((name) => mark.parse({ kind: 'tag', name, on: true }));
  }
  return [
    mark.parse(
      /^split$/i.test(column) ? { kind: 'split', value: cell } : { kind: 'group', name: column, value: cell },
    ),
  ];
}

/** Reads marks from a CSV with a `subject` or `file` column: `tags` and `split` as such, any other column as a group. */
export async function markFromTable(library: Library, datasetId: number, path: string): Promise<TableReport> {
  const dataset = datasetById(library, datasetId);
  const table = await runJob('readTable', { path, keyColumns: ['subject', ...fileColumns] });
  const columns = table.columns.map((column) => column.trim());
  const lower = columns.map((column) => column.toLowerCase());
  const fileColumn = lower.findIndex((column) => fileColumns.includes(column));
  const owner = fileColumn < 0 ? 'subject' : 'frame';
  const keyColumn = fileColumn < 0 ? lower.indexOf('subject') : fileColumn;
  if (
    owner === 'frame' &&
    lower.includes('split') &&
    library.value('SELECT 1 FROM frames WHERE dataset_id = ? AND subject_id', datasetId)
  ) {
    throw new InputError(
      `${path} sets splits by file, but "${dataset.name}" has subjects. Give one row for each subject.`,
    );
  }
  const find = (owner === 'subject' ? subjectsByName : framesByName)(library, datasetId);
  const report: TableReport = {
    keyedBy: owner === 'frame' ? 'file' : 'subject',
    matched: 0,
    unmatched: [],
    groups: [],
  };
  const changes: [number, Mark][] = [];
  const given = new Map<string, string | null>();
  for (const row of table.rows) {
    const key = row[keyColumn]?.trim() ?? '';
    const [ids, ...others] = find(key);
    if (!ids || others.length > 0) {
      report.unmatched.push({
        key,
        reason: ids
          ? `It could mean ${others.length + 1} ${report.keyedBy}s.`
          : `There is no such ${report.keyedBy}.`,
      });
      continue;
    }
    report.matched++;
    try {
      for (const change of columns.flatMap((column, i) =>
        i === keyColumn ? [] : marksIn(column, row[i]?.trim() ?? ''),
      )) {
        if ('value' in change) {
          const slot = 'name' in change ? change.name : 'split';
          const earlier = given.get(`${ids[0]} ${slot}`) ?? change.value;
          if (earlier !== change.value)
            throw new InputError(`${slot} is both "${earlier}" and "${change.value}".`);
          given.set(`${ids[0]} ${slot}`, change.value);
        }
        if (change.kind === 'group' && !report.groups.includes(change.name)) report.groups.push(change.name);
        for (const id of ids) changes.push([id, change]);
      }
    } catch (error) {
      throw new InputError(`${path}, ${report.keyedBy} "${key}": ${oneLine(error)}`);
    }
  }
  if (report.matched === 0)
    throw new InputError(`No row of ${path} names a ${report.keyedBy} of "${dataset.name}".`);
  changes.sort(([a], [b]) => a - b);
  await library.writeEach(changes, ([id, change]) => putMark(library, owner, id, change));
  return report;
}
