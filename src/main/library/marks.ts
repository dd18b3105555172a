import type { FrameFilter, Mark } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import type { Library } from './library.ts';
import { countBySubject, selectIds } from './selection.ts';

export interface Marks {
  tags: string[];
  groups: Record<string, string>;
  split: string | null;
  excluded: boolean;
}

type Owner = 'frame' | 'subject';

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

export function putMark(library: Library, owner: Owner, id: number, mark: Mark): void {
  const key = 'name' in mark ? `${mark.kind}:${mark.name}` : mark.kind;
  const value = 'value' in mark ? mark.value : mark.on ? '' : null;
  if (value === null) library.run(`DELETE FROM ${owner}_marks WHERE ${owner}_id = ? AND key = ?`, id, key);
  else
    library.run(
      `INSERT OR REPLACE INTO ${owner}_marks SELECT id, ?, ? FROM ${owner}s WHERE id = ?`,
      key,
      value,
      id,
    );
}

/** Returns the number of frames. */
export async function markFrames(library: Library, filter: FrameFilter, mark: Mark): Promise<number> {
  if (mark.kind === 'split' && countBySubject(library, filter).size > 0) {
    throw new InputError('A frame that has a subject is in that subject’s split. Set the subject’s split.');
  }
  const ids = selectIds(library, filter);
  await library.writeEach(ids, (id) => putMark(library, 'frame', id, mark));
  return ids.length;
}

export function markSubjects(library: Library, subjectIds: readonly number[], mark: Mark): void {
  library.write(() => subjectIds.forEach((id) => putMark(library, 'subject', id, mark)));
}
