import type { FrameFilter } from '../../contracts/library.ts';
import { found, type Library } from './library.ts';

export function listSavedFilters(library: Library): { name: string; filter: FrameFilter }[] {
  return library
    .values<string>('SELECT name FROM saved_filters ORDER BY name')
    .map((name) => ({ name, filter: savedFilter(library, name) }));
}

/** Subjects that were merged since it was saved are followed to whom they became. */
export function savedFilter(library: Library, name: string): FrameFilter {
  const stored = found(
    library.value<string>('SELECT filter FROM saved_filters WHERE name = ?', name),
    `saved filter "${name}"`,
  );
  const filter = JSON.parse(stored) as FrameFilter;
  filter.subjectIds &&= filter.subjectIds.map(
    (id) => library.value('SELECT merged_into FROM subjects WHERE id = ?', id) ?? id,
  );
  return filter;
}

export function saveFilter(library: Library, name: string, filter: FrameFilter): void {
  library.write(() =>
    library.run('INSERT OR REPLACE INTO saved_filters VALUES (?, ?)', name, JSON.stringify(filter)),
  );
}

export function removeSavedFilter(library: Library, name: string): void {
  savedFilter(library, name);
  library.write(() => library.run('DELETE FROM saved_filters WHERE name = ?', name));
}
