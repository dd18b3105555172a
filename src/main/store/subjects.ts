import type { FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { counted } from '../../core/wording.ts';
import { requireFound, type Library } from './library.ts';
import { inheritMark, marksOf, putMark, type Marks } from './marks.ts';
import { countBySubject, selectIds } from './selection.ts';

export interface SubjectName {
  id: number;
  name: string;
  /** Where the subject was first met; after merging, their frames may be in other datasets too. */
  datasetId: number | null;
  dataset: string | null;
}

export interface Subject extends SubjectName, Marks {
  frames: number;
  labelled: number;
}

export function subjectById(library: Library, id: number): SubjectName {
  const subject = library.row<SubjectName>(
    `SELECT subjects.id, subjects.name, dataset_id AS datasetId, datasets.name AS dataset
     FROM subjects LEFT JOIN datasets ON datasets.id = dataset_id
     WHERE subjects.id = ? AND merged_into IS NULL AND NOT removed`,
    id,
  );
  return requireFound(subject, `subject ${id}`);
}

/** The subjects that have frames in a selection, in the order of those frames. */
export function listSubjects(library: Library, filter: FrameFilter): Subject[] {
  return library.read(() => {
    const labelled = countBySubject(
      library,
      filter.labelled === false ? { frameIds: [] } : { ...filter, labelled: true },
    );
    return [...countBySubject(library, filter)].map(([id, frames]) => ({
      ...subjectById(library, id),
      ...marksOf(library, id),
      frames,
      labelled: labelled.get(id) ?? 0,
    }));
  });
}

/** Looks subjects up by their names, past or present, among those with frames in the datasets. */
export function subjectFinder(library: Library, datasetIds?: number[]): (name: string) => number[] {
  const present = countBySubject(library, { datasetIds, excluded: 'show' });
  const known = library.rows<{ id: number; name: string }>(
    'SELECT coalesce(merged_into, id) AS id, name FROM subjects',
  );
  const byName = Map.groupBy(
    known.filter(({ id }) => present.has(id)),
    ({ name }) => name,
  );
  return (name) => [...new Set(byName.get(name)?.map(({ id }) => id))];
}

/** The subject that a name stands for in a dataset, made if it is new. */
export function subjectFor(
  library: Library,
  datasetId: number,
  name: string,
): { id: number; removed: number } {
  return (
    library.row(
      'SELECT coalesce(merged_into, id) AS id, removed FROM subjects WHERE dataset_id = ? AND name = ?',
      datasetId,
      name,
    ) ?? {
      id: library.insert('INSERT INTO subjects (dataset_id, name) VALUES (?, ?)', datasetId, name),
      removed: 0,
    }
  );
}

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
 * Makes several subjects one. Where their marks differ, those of `intoId` stand. The frames of an excluded
 * subject stay excluded, and no others become so. Returns notes for the user.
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
 * Gives a frame to the subject of that name in its dataset, or to nobody. A subject who has no split takes
 * the frame's, so that a test frame is not trained on for want of one. Returns whether its subject changed.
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
