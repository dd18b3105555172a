import type { FrameFilter, Mark } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { sum } from '../../../core/numbers.ts';
import { counted, namedSubjects } from '../../../core/wording.ts';
import type { Library } from '../../store/library.ts';
import { markEntry, putMark, type MarkOwner } from '../../store/marks.ts';
import { countBySubject, selectIds } from '../../store/selection.ts';
import { subjectName, subjectOfFrame } from '../../store/subjects.ts';

export interface MarkReport {
  /** The number of frames or subjects that changed. */
  changed: number;
  /** What else happened, or did not, in sentences. */
  notes: string[];
}

/** Moves a mark from a subject to each of their frames, so that some can then be without it. */
async function moveMarkToFrames(library: Library, subjectId: number, key: string): Promise<void> {
  const ids = selectIds(library, { subjectIds: [subjectId], excluded: 'show' });
  await library.writeEach(ids, (id) => inheritMark(library, id, key));
  library.change('DELETE FROM subject_marks WHERE subject_id = ? AND key = ?', subjectId, key);
}

/** Makes a mark that the frame has from its subject the frame's own. */
export function inheritMark(library: Library, frameId: number, key: string): void {
  library.run(
    `INSERT OR IGNORE INTO frame_marks SELECT frames.id, key, value FROM frames JOIN subject_marks USING (subject_id)
     WHERE frames.id = ? AND key = ?`,
    [frameId, key],
  );
}

function unchangedNote(count: number, noun: string): string[] {
  return count > 0 ? [`${counted(count, noun)} needed no change.`] : [];
}

/** Taking away a mark that the frames have from their subject leaves it on the subject's other frames. */
export async function markFrames(library: Library, filter: FrameFilter, mark: Mark): Promise<MarkReport> {
  const subjects = countBySubject(library, filter);
  if (mark.kind === 'split' && subjects.size > 0) {
    throw new InputError('A frame that has a subject is in that subject’s split. Set the subject’s split.');
  }
  const { key, value } = markEntry(mark);
  const ids = selectIds(library, filter);
  const markedSubjects =
    value === null
      ? [...subjects.keys()].filter((id) => storedValue(library, 'subject', id, key) !== null)
      : [];
  const totals = countBySubject(library, { subjectIds: markedSubjects, excluded: 'show' });
  for (const id of markedSubjects) await moveMarkToFrames(library, id, key);

  let changed = 0;
  await library.writeEach(ids, (id) => {
    const subjectId = subjectOfFrame(library, id);
    const before = storedValue(library, 'frame', id, key) ?? storedValue(library, 'subject', subjectId, key);
    if (before !== value) changed++;
    putMark(library, 'frame', id, mark);
  });

  const notes = unchangedNote(ids.length - changed, 'frame');
  if (markedSubjects.length > 0) {
    const names = markedSubjects.map((id) => subjectName(library, id));
    const others = sum(markedSubjects.map((id) => totals.get(id)! - subjects.get(id)!));
    const rest = others > 0 ? `, and stays on their ${counted(others, 'other frame')}` : '';
    notes.push(`The mark was taken from ${namedSubjects(names, 5)}${rest}.`);
  }
  return { changed, notes };
}

/**
 * Taking a mark from a subject takes it from their frames too, except that lifting a subject's exclusion
 * leaves the frames that were excluded one by one. Setting a group leaves a frame's own value, unless
 * `replaceOwn` is given.
 */
export function markSubjects(
  library: Library,
  subjectIds: readonly number[],
  mark: Mark,
  { replaceOwn = false } = {},
): MarkReport {
  const { key, value } = markEntry(mark);
  const differing = `FROM frame_marks WHERE key = :key AND value IS NOT :value AND key != 'split'
    AND frame_id IN (SELECT id FROM frames WHERE subject_id = :id)`;
  const distinct = new Set(subjectIds);
  return library.write(() => {
    let changed = 0;
    let left = 0;
    for (const id of distinct) {
      const before = storedValue(library, 'subject', id, key);
      const own = library.value(`SELECT count(*) ${differing}`, { key, value, id })!;
      const clears = value === null ? mark.kind !== 'excluded' || before === null : replaceOwn;
      if (clears) library.run(`DELETE ${differing}`, { key, value, id });
      else left += own;
      if (before !== value || (clears && own > 0)) changed++;
      putMark(library, 'subject', id, mark);
    }
    const fact =
      mark.kind === 'excluded'
        ? 'Frames that were excluded one by one stay excluded'
        : 'Frames with a value of their own keep it';
    const notes = left > 0 ? [`${fact}: ${counted(left, 'frame')}.`] : [];
    return { changed, notes: [...unchangedNote(distinct.size - changed, 'subject'), ...notes] };
  });
}

function storedValue(library: Library, owner: MarkOwner, id: number | null, key: string): string | null {
  return (
    library.value<string>(`SELECT value FROM ${owner}_marks WHERE ${owner}_id = ? AND key = ?`, id, key) ??
    null
  );
}
