import type { Library } from './library.ts';
import { framesLearnt } from './models.ts';
import { countBySubject } from './selection.ts';
import { subjectById, type SubjectName } from './subjects.ts';

export interface SeenSubjects {
  /** Subjects who today own a frame that the model was trained on. */
  trainedOn: SubjectName[];
  /** Others with a name that the model's card lists: the same people, if a database was imported twice. */
  sameName: SubjectName[];
}

/** Which of some subjects a model (null for a bundled one) knows from its training. */
export function seenSubjects(
  library: Library,
  modelId: number | null,
  subjectIds: Iterable<number>,
): SeenSubjects {
  const trained = countBySubject(library, {
    frameIds: framesLearnt(library, modelId, 'training'),
    excluded: 'show',
  });
  const named = new Set(
    library.values(
      `SELECT coalesce(merged_into, id) FROM subjects
       WHERE name IN (SELECT value FROM models, json_each(card, '$.subjects') WHERE models.id = ?)`,
      modelId,
    ),
  );
  const ids = [...subjectIds];
  const subject = (id: number): SubjectName => subjectById(library, id);
  return {
    trainedOn: ids.filter((id) => trained.has(id)).map(subject),
    sameName: ids.filter((id) => named.has(id) && !trained.has(id)).map(subject),
  };
}

/** Those of some frames that a model was trained on. This holds for frames without a subject too. */
export function seenFrames(library: Library, modelId: number | null, frameIds: readonly number[]): number[] {
  const trained = new Set(framesLearnt(library, modelId, 'training'));
  return frameIds.filter((id) => trained.has(id));
}
