import type { FrameFilter } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { counted } from '../../../core/wording.ts';
import type { Library } from '../../store/library.ts';
import { marksOf, putMark } from '../../store/marks.ts';
import { selectIds } from '../../store/selection.ts';
import { subjectById, subjectFor } from '../../store/subjects.ts';
import { inheritMark } from './marks.ts';

/** Counts frames that a change of subject moves from one split to another, which a score may depend on. */
class SplitMoves {
  private readonly counts = new Map<string, number>();

  add(from: string | null, to: string | null, frames: number): void {
    if (from === null || from === to) return;
    const move = `from the split ${from} to ${to}`;
    this.counts.set(move, (this.counts.get(move) ?? 0) + frames);
  }

  notes(): string[] {
    return Array.from(this.counts, ([move, frames]) => `${counted(frames, 'frame')} moved ${move}.`);
  }
}

/**
 * Merges subjects into `intoId`, whose marks win where they differ. The frames of an excluded subject stay excluded,
 * and no others become so. Returns notes for the user.
 */
export function mergeSubjects(library: Library, subjectIds: readonly number[], intoId: number): string[] {
  const moves = new SplitMoves();
  library.write(() => {
    subjectById(library, intoId);
    for (const id of new Set(subjectIds).difference(new Set([intoId]))) {
      subjectById(library, id);
      const { split, excluded } = marksOf(library, id);
      const frameIds = library.values('SELECT id FROM frames WHERE subject_id = ?', id);
      moves.add(split, marksOf(library, intoId).split ?? split, frameIds.length);
      if (excluded && !marksOf(library, intoId).excluded) {
        for (const frameId of frameIds) inheritMark(library, frameId, 'excluded');
        putMark(library, 'subject', id, { kind: 'excluded', on: false });
      }
      library.run('UPDATE frames SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('UPDATE models SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('UPDATE OR IGNORE subject_marks SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('DELETE FROM subject_marks WHERE subject_id = ?', id);
      library.run('UPDATE subjects SET merged_into = :intoId WHERE :id IN (id, merged_into)', { intoId, id });
    }
  });
  return moves.notes();
}

/**
 * Assigns a frame to the subject of that name in its dataset, or to nobody. A subject who has no split takes the
 * frame's, so that a test frame does not become training data. Returns whether the subject changed.
 */
export function reassignFrame(
  library: Library,
  id: number,
  name: string | null,
  moves?: SplitMoves,
): boolean {
  const frame = library.row<{ datasetId: number; subjectId: number | null }>(
    'SELECT dataset_id AS datasetId, subject_id AS subjectId FROM frames WHERE id = ?',
    id,
  );
  if (!frame) return false;
  const subject = name ? subjectFor(library, frame.datasetId, name) : undefined;
  if (subject?.removed) throw new InputError(`Subject "${name}" was removed. Use another name.`);
  const { split } = marksOf(library, frame.subjectId, id);
  library.run('UPDATE frames SET subject_id = ?, reassigned = 1 WHERE id = ?', subject?.id ?? null, id);
  const theirs = subject ? marksOf(library, subject.id).split : null;
  if (theirs !== null) moves?.add(split, theirs, 1);
  else putMark(library, subject ? 'subject' : 'frame', subject?.id ?? id, { kind: 'split', value: split });
  return frame.subjectId !== (subject?.id ?? null);
}

/** `frames` counts those whose subject changed. */
export async function assignFrames(
  library: Library,
  filter: FrameFilter,
  name: string | null,
): Promise<{ frames: number; notes: string[] }> {
  const moves = new SplitMoves();
  let frames = 0;
  await library.writeEach(selectIds(library, filter), (id) => {
    if (reassignFrame(library, id, name, moves)) frames++;
  });
  return { frames, notes: moves.notes() };
}
