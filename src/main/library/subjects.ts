import type { FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { found, type Library } from './library.ts';
import { marksOf, type Marks } from './marks.ts';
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
  return found(subject, `subject ${id}`);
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

/** Makes several subjects one. Where their marks differ, those of `intoId` stand. */
export function mergeSubjects(library: Library, subjectIds: readonly number[], intoId: number): void {
  library.write(() => {
    subjectById(library, intoId);
    for (const id of new Set(subjectIds).difference(new Set([intoId]))) {
      subjectById(library, id);
      library.run('UPDATE frames SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('UPDATE models SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('UPDATE OR IGNORE subject_marks SET subject_id = ? WHERE subject_id = ?', intoId, id);
      library.run('DELETE FROM subject_marks WHERE subject_id = ?', id);
      library.run('UPDATE subjects SET merged_into = :intoId WHERE :id IN (id, merged_into)', { intoId, id });
    }
  });
}

/** Gives a frame to the subject of that name in its dataset, or to nobody. */
export function reassignFrame(library: Library, id: number, name: string | null): void {
  const datasetId = library.value('SELECT dataset_id FROM frames WHERE id = ?', id);
  const subject = name && datasetId ? subjectFor(library, datasetId, name) : undefined;
  if (subject?.removed) throw new InputError(`Subject "${name}" was removed. Use another name.`);
  library.run('UPDATE frames SET subject_id = ?, reassigned = 1 WHERE id = ?', subject?.id ?? null, id);
}

/** Returns the number of frames. */
export async function reassignFrames(
  library: Library,
  filter: FrameFilter,
  name: string | null,
): Promise<number> {
  const ids = selectIds(library, filter);
  await library.writeEach(ids, (id) => reassignFrame(library, id, name));
  return ids.length;
}
