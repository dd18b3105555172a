import { conditionsOf } from '../../contracts/filter-conditions.ts';
import type { FrameFilter } from '../../contracts/library.ts';
import { abridged } from '../../core/wording.ts';
import type { Library } from './library.ts';

const LISTED_NAMES = 20;

/** A filter in words, for a report. Undefined if it has no condition. */
export function filterText(library: Library, filter: FrameFilter): string | undefined {
  const named = (title: string, table: 'datasets' | 'subjects', ids: number[] | undefined): string[] => {
    if (!ids) return [];
    const kept = table === 'subjects' ? 'AND NOT removed' : '';
    const sql = `SELECT coalesce(name, 'one that was removed') FROM json_each(?)
      LEFT JOIN ${table} ON ${table}.id = value ${kept}`;
    return [`${title}: ${abridged(library.values<string>(sql, JSON.stringify(ids)), LISTED_NAMES)}`];
  };
  const conditions = [
    ...named('Dataset', 'datasets', filter.datasetIds),
    ...named('Subject', 'subjects', filter.subjectIds),
    ...conditionsOf(filter).map(({ text }) => text),
  ];
  return conditions.join('; ') || undefined;
}
