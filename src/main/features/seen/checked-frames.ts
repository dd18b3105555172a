import type { CheckedFrame } from '../../../contracts/models.ts';
import type { Frame } from '../../../core/records/frame.ts';
import type { Library } from '../../store/library.ts';
import { seenByModels } from '../../store/seen-frames.ts';

/**
 * Adds to a frame how each model knows it, which in a library outlasts merging and renaming subjects.
 * Null stands for a model that the library does not keep.
 */
export function frameChecker(
  library: Library,
  modelIds: readonly (number | null)[],
): (frame: Frame) => CheckedFrame {
  const known = modelIds.flatMap((id, model) =>
    id === null ? [] : { model, seen: seenByModels(library, [id]) },
  );
  return (frame) => {
    const subjectId =
      library.value<number | null>('SELECT subject_id FROM frames WHERE id = ?', frame.id) ?? null;
    const answers = known.map(({ model, seen }) => [model, seen.of(frame.id!, subjectId) ?? null] as const);
    return { ...frame, seen: Object.fromEntries(answers) };
  };
}
