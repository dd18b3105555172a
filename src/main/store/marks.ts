import type { Mark } from '../../contracts/library.ts';
import type { Library } from './library.ts';

export interface Marks {
  tags: string[];
  groups: Record<string, string>;
  split: string | null;
  excluded: boolean;
}

export type MarkOwner = 'frame' | 'subject';

/** What follows `prefix` in the keys that start with it. */
export function namesAfter(prefix: string, keys: Iterable<string>): string[] {
  return [...keys].filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length));
}

/** A subject's marks, or a frame's together with its subject's. */
export function marksOf(library: Library, subjectId: number | null, frameId: number | null = null): Marks {
  const marks = new Map(
    library.tuples<[string, string]>(
      `SELECT key, value FROM subject_marks WHERE subject_id = :subjectId UNION ALL
       SELECT key, value FROM frame_marks WHERE frame_id = :frameId AND (key != 'split' OR :subjectId IS NULL)`,
      { subjectId, frameId },
    ),
  );
  return {
    tags: namesAfter('tag:', marks.keys()),
    groups: Object.fromEntries(
      namesAfter('group:', marks.keys()).map((name) => [name, marks.get(`group:${name}`)!]),
    ),
    split: marks.get('split') ?? null,
    excluded: marks.has('excluded'),
  };
}

/** Gives the key and value under which a mark is stored. A null value removes the mark. */
export function markEntry(mark: Mark): { key: string; value: string | null } {
  return {
    key: 'name' in mark ? `${mark.kind}:${mark.name}` : mark.kind,
    value: 'value' in mark ? mark.value : mark.on ? '' : null,
  };
}

export function putMark(library: Library, owner: MarkOwner, id: number, mark: Mark): void {
  const { key, value } = markEntry(mark);
  if (value === null) library.run(`DELETE FROM ${owner}_marks WHERE ${owner}_id = ? AND key = ?`, id, key);
  else
    library.run(
      `INSERT OR REPLACE INTO ${owner}_marks SELECT id, ?, ? FROM ${owner}s WHERE id = ?`,
      key,
      value,
      id,
    );
}
