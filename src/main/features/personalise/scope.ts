import type { FrameFilter } from '../../../contracts/library.ts';
import { idInRef } from '../../../contracts/models.ts';
import type { JoinedFrame } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { subjectName } from '../../store/subjects.ts';
import { existingModelSource, modelName, stableModelRef } from '../models/models.ts';

/** The frames that are taken to show one person: a subject's or, without a subject, a video's or sequence's. */
export type SubjectScope =
  | { subjectId: number; datasetId: null; sequence: null }
  | { subjectId: null; datasetId: number; sequence: string };

/** A scope that Annotate has opened. From then on its refits follow its labels. */
export type FollowedScope = SubjectScope & {
  id: number;
  /** The base model's `ref`. Null for refits from before the library recorded it. */
  model: string | null;
  /** Null while the refits are up to date. Triggers give it a new value with each change that may concern them. */
  pending: number | null;
};

const SCOPES = `SELECT id, subject_id AS subjectId, dataset_id AS datasetId, sequence, model, pending FROM subject_scopes`;

/** A photo with no subject and no sequence has no scope, since each such photo may show somebody else. */
export function scopeOf({ subject_id, dataset_id, sequence }: JoinedFrame): SubjectScope | undefined {
  if (subject_id !== null) return subjectScope(subject_id);
  return sequence === null ? undefined : { subjectId: null, datasetId: dataset_id, sequence };
}

export function subjectScope(subjectId: number): SubjectScope {
  return { subjectId, datasetId: null, sequence: null };
}

/** For a sequence, it may also match frames of named subjects. */
export function filterOf(scope: SubjectScope): FrameFilter {
  return scope.subjectId === null
    ? { datasetIds: [scope.datasetId], sequences: [scope.sequence] }
    : { subjectIds: [scope.subjectId] };
}

export function followedScope(library: Library, scope: SubjectScope): FollowedScope | undefined {
  const sql = `${SCOPES} WHERE subject_id = ? OR (dataset_id = ? AND sequence = ?)`;
  return library.row(sql, scope.subjectId, scope.datasetId, scope.sequence);
}

export interface ListedScope {
  /** The name of the subject, or of the sequence. */
  subject: string;
  model: string | null;
  refitted: number;
  upToDate: boolean;
}

export function listScopes(library: Library): ListedScope[] {
  return library.rows<FollowedScope>(SCOPES).map((scope) => ({
    subject: scope.sequence ?? subjectName(library, scope.subjectId),
    model: scope.model && modelName(library, scope.model),
    refitted: countRefits(library, scope),
    upToDate: scope.pending === null,
  }));
}

export function countRefits(library: Library, { id }: FollowedScope): number {
  const sql =
    'SELECT count(*) FROM refit_plans JOIN refits ON plan = digest WHERE scope_id = ? AND faces IS NOT NULL';
  return library.value(sql, id)!;
}

export function pendingScopes(library: Library): FollowedScope[] {
  return library.rows(`${SCOPES} WHERE pending IS NOT NULL`);
}

export function learnsFromCorrections(library: Library): boolean {
  return library.value('SELECT learning FROM library') === 1;
}

/** Switching it off deletes every refit. */
export function setLearning(library: Library, on: boolean): void {
  library.write(() => {
    library.run('UPDATE library SET learning = ?', Number(on));
    library.run('UPDATE subject_scopes SET pending = random() >> 12');
    if (!on) library.run('DELETE FROM refit_plans');
  });
}

/** From now on, the scope is refitted with this base model whenever its labels change. */
export function followScope(library: Library, scope: SubjectScope, base: string): void {
  existingModelSource(library, base);
  const model = stableModelRef(library, base);
  if (followedScope(library, scope)?.model === model) return;
  library.change(
    `INSERT INTO subject_scopes (subject_id, dataset_id, sequence, model, model_id, pending)
       VALUES (?, ?, ?, ?, ?, random() >> 12)
       ON CONFLICT DO UPDATE SET model = excluded.model, model_id = excluded.model_id, pending = excluded.pending`,
    [scope.subjectId, scope.datasetId, scope.sequence, model, idInRef(model) ?? null],
  );
}

export function forgetScope(library: Library, scope: SubjectScope): void {
  library.run('DELETE FROM subject_scopes WHERE id = ?', followedScope(library, scope)?.id ?? null);
}
