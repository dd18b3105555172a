import type { FrameFilter } from '../../../contracts/library.ts';
import { isSeen } from '../../../core/seen/seen-data.ts';
import type { Library } from '../../store/library.ts';
import { seenByModels } from '../../store/seen-frames.ts';
import { countBySubject, countFrames } from '../../store/selection.ts';
import { subjectById, type SubjectName } from '../../store/subjects.ts';
import { listModels, modelNamed, type Model } from '../models/models.ts';

export interface SeenSelection {
  /** Subjects that the model, its base or its teacher was trained on. */
  trainedOn: SubjectName[];
  /** Others who only share a name with one of those. */
  sameName: SubjectName[];
  /** Frames whose very picture one of them was trained on. */
  frames: number;
}

/** What a model knows of a selection from training. */
export function seenSelection(library: Library, model: Model, filter: FrameFilter): SeenSelection {
  const seen = seenByModels(library, [model.id ?? model.name]);
  const known = [...countBySubject(library, filter).keys()].filter((id) => seen.subjects.has(id));
  const subjects = (certain: boolean): SubjectName[] =>
    known.filter((id) => isSeen(seen.subjects.get(id)) === certain).map((id) => subjectById(library, id));
  const frameIds = (filter.frameIds ?? [...seen.frames.keys()]).filter(
    (id) => seen.frames.get(id)?.step === 'training',
  );
  return {
    trainedOn: subjects(true),
    sameName: subjects(false),
    frames: countFrames(library, { ...filter, frameIds }),
  };
}

/**
 * For a `fast` model, gives the `ref` of the newest `accurate` model of the same scheme that has seen none of the
 * selection. A teacher that has seen a subject would leak their true labels, and the gain would not measure adaptation.
 */
export async function suggestTeacher(
  library: Library,
  student: string,
  filter: FrameFilter,
): Promise<string | null> {
  const { preset, scheme } = (await modelNamed(library, student)).card;
  if (preset !== 'fast') return null;
  const teacher = (await listModels(library)).find((model) => {
    const { id, card } = model;
    if (!id || card.preset !== 'accurate' || card.scheme !== scheme || card.adaptations.length > 0)
      return false;
    const { trainedOn, sameName, frames } = seenSelection(library, model, filter);
    return trainedOn.length + sameName.length + frames === 0;
  });
  return teacher?.ref ?? null;
}
