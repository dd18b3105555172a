import type { FrameFilter } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { requireFound, type Library } from '../../store/library.ts';

export function listSavedFilters(library: Library): { name: string; filter: FrameFilter }[] {
  return library
    .values<string>('SELECT name FROM saved_filters ORDER BY name')
    .map((name) => ({ name, filter: savedFilter(library, name) }));
}

export function savedFilter(library: Library, name: string): FrameFilter {
  const stored = requireFound(
    library.value<string>('SELECT filter FROM saved_filters WHERE name = ?', name),
    `saved filter "${name}"`,
  );
  return followingMerges(library, JSON.parse(stored) as FrameFilter);
}

/** Replaces each subject who was merged since the filter was stored by the subject that they were merged into. */
export function followingMerges(library: Library, filter: FrameFilter): FrameFilter {
  const present = (id: number): number =>
    library.value('SELECT merged_into FROM subjects WHERE id = ?', id) ?? id;
  return filter.subjectIds ? { ...filter, subjectIds: filter.subjectIds.map(present) } : filter;
}

export function saveFilter(
  library: Library,
  name: string,
  filter: FrameFilter,
  { overwrite = false } = {},
): void {
  library.write(() => {
    if (!overwrite && library.value('SELECT 1 FROM saved_filters WHERE name = ?', name))
      throw new InputError(
        `There is already a saved filter "${name}". Choose another name, or add --overwrite.`,
      );
    library.run('INSERT OR REPLACE INTO saved_filters VALUES (?, ?)', name, JSON.stringify(filter));
  });
}

export function removeSavedFilter(library: Library, name: string): void {
  savedFilter(library, name);
  library.change('DELETE FROM saved_filters WHERE name = ?', name);
}
