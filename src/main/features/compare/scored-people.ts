import { frameById } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { lanesOf, peopleFinder } from '../../store/people.ts';
import { packFaces, unpackFaces } from '../../store/stored-faces.ts';
import type { Run } from '../track/runs.ts';

/** SQL for a value that changes with the lanes of a frame's video. It is null if they are not edited. */
export const LANES_VERSION = `iif(video_frame < 0, NULL, (SELECT count(*) || ' ' || sum(id) FROM lane_edits
  WHERE lane_edits.dataset_id = frames.dataset_id AND video = frames.name AND NOT undone))`;

/**
 * Makes the function that keeps the faces of a video's label that count in the runs' scores. An ignored person never
 * does. If a lane bears the name of a personal model's subject, nobody else does either.
 */
export function scoredPeople(
  library: Library,
  runs: readonly Run[],
): (frameId: number, label: Buffer | undefined) => Buffer {
  const peopleIn = peopleFinder(library);
  const ofModels = runs.flatMap(({ id }) =>
    library.values<number | null>(
      'SELECT subject_id FROM runs JOIN models ON models.id = model_id WHERE runs.id = ?',
      id,
    ),
  );
  const hasModelForEach = runs.some(({ recipe }) => recipe.personal);
  const namedIn = new Map<string, Set<number | undefined>>();
  return (frameId, label) => {
    const frame = frameById(library, frameId);
    const video = `${frame.dataset_id} ${frame.name}`;
    const named =
      namedIn.get(video) ??
      new Set(
        lanesOf(library, frame)
          .subjects.values()
          .map((subject) => subject?.id),
      );
    namedIn.set(video, named);
    const owners = [...ofModels, hasModelForEach ? frame.subject_id : null].filter(
      (id) => id !== null && named.has(id),
    );
    const faces = unpackFaces(label);
    return packFaces(
      peopleIn(frame, faces).flatMap(({ ignored, subjectId }, i) =>
        ignored || (owners.length > 0 && !owners.includes(subjectId)) ? [] : faces[i]!,
      ),
    );
  };
}
