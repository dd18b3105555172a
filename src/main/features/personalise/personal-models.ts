import type { FrameFilter } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { LISTED_FILES } from '../../jobs/task-context.ts';
import { namedFrame, type NamedFrame } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { subjectOfFrame } from '../../store/subjects.ts';
import { reassignFrame } from '../curate/subjects.ts';
import { ownModelNamed, personalModels, type Model } from '../models/models.ts';

export type PersonalModel = Model & { subjectId: number };

export function personalModelNamed(library: Library, name: string): PersonalModel {
  const model = ownModelNamed(library, name);
  if (model.subjectId === null)
    throw new InputError(`"${model.name}" is not the personal model of a subject here.`);
  return { ...model, subjectId: model.subjectId };
}

/** The subject's personal models of the same points, newest first. */
function versionsOf(library: Library, { subjectId, card }: PersonalModel): Model[] {
  return personalModels(library, subjectId).filter((model) => model.card.scheme === card.scheme);
}

/** Rolls back the versions from `firstId` on. Nothing is deleted, so any can be activated again. Returns the one in use. */
function rollBackFrom(library: Library, model: PersonalModel, firstId: number): Model | undefined {
  return library.write(() => {
    for (const { id } of versionsOf(library, model).filter((version) => version.id! >= model.id!))
      library.run(
        'UPDATE personal_models SET rolled_back = ? WHERE model_id = ?',
        Number(id! >= firstId),
        id,
      );
    return versionsOf(library, model).find(({ inUse }) => inUse);
  });
}

/** Rolls back a version and those after it. Returns the name of the one now in use, or null if that is the base. */
export function rollBack(library: Library, name: string): string | null {
  const model = personalModelNamed(library, name);
  return rollBackFrom(library, model, model.id!)?.name ?? null;
}

/** Puts a version into use, and rolls back those after it. */
export function activatePersonalModel(library: Library, name: string): void {
  const model = personalModelNamed(library, name);
  rollBackFrom(library, model, model.id! + 1);
}

export interface FrameUse {
  used: number;
  refused: number;
  /** The used frames come first. Each kind is listed up to the limit. */
  frames: (NamedFrame & { refusal: string | null })[];
}

export function countFrameUse(library: Library, modelId: number): Omit<FrameUse, 'frames'> {
  const count = (table: string): number =>
    library.value(`SELECT count(*) FROM ${table} WHERE model_id = ?`, modelId)!;
  return { used: count('model_frames'), refused: count('refused_frames') };
}

/** The frames that a personal model was offered, and why it refused some. */
export function frameUse(library: Library, name: string, limit = LISTED_FILES): FrameUse {
  const id = personalModelNamed(library, name).id!;
  return library.read(() => ({
    ...countFrameUse(library, id),
    frames: library
      .tuples<[number, string | null]>(
        `SELECT * FROM (SELECT frame_id, NULL FROM model_frames WHERE model_id = :id LIMIT :limit) UNION ALL
         SELECT * FROM (SELECT frame_id, reason FROM refused_frames WHERE model_id = :id LIMIT :limit)`,
        { id, limit },
      )
      .map(([frameId, refusal]) => ({ ...namedFrame(library, frameId), refusal })),
  }));
}

/** Gives the frames of a clip that have no subject to the one of this name, and returns its id. */
export async function assignClipToSubject(
  library: Library,
  clip: FrameFilter,
  name: string,
): Promise<number> {
  const ids = library.values(
    'SELECT id FROM frames WHERE id IN (SELECT value FROM json_each(?)) AND +subject_id IS NULL',
    JSON.stringify(selectIds(library, { ...clip, excluded: 'show' })),
  );
  if (ids.length === 0) throw new InputError('These frames have been given a subject meanwhile.');
  await library.writeEach(ids, (id) => reassignFrame(library, id, name));
  return subjectOfFrame(library, ids[0])!;
}
