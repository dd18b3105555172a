import type { Fingerprint } from '../../../contracts/media.ts';
import type { CheckedFrame } from '../../../contracts/models.ts';
import type { Frame } from '../../../core/records/frame.ts';
import type { SeenData } from '../../../core/records/model-card.ts';
import { PictureIndex } from '../../../core/seen/picture-index.ts';
import { isSeen, mergeSeen } from '../../../core/seen/seen-data.ts';
import type { TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { perConnection } from '../../store/connection.ts';
import { jobFrames } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { seenByModels, seenSources, type ModelKey } from '../../store/seen-frames.ts';
import { subjectOfFrame } from '../../store/subjects.ts';

type Watch = Partial<Omit<TaskContext, 'jobId' | 'onStages'>>;

/** Reads those of the frames that have no key yet. */
async function readKeys(library: Library, ids: readonly number[], watch: Watch): Promise<void> {
  const unread = library.values(
    `SELECT DISTINCT frames.id FROM json_each(?) CROSS JOIN frames ON frames.id = value
     WHERE NOT missing AND fault IS NULL AND NOT EXISTS (SELECT 1 FROM picture_keys WHERE frame_id = frames.id)
     ORDER BY dataset_id, position`,
    JSON.stringify(ids),
  );
  if (unread.length === 0 || library.readOnly) return;
  const store = ({ id, pictureDigest }: Fingerprint): unknown =>
    library.run(
      'INSERT OR IGNORE INTO picture_keys SELECT id, ? FROM frames WHERE id = ?',
      pictureDigest,
      id,
    );
  const { source, input } = jobFrames(library, unread, () => null);
  const onRows = (rows: Fingerprint[]): void => library.write(() => rows.forEach(store));
  await runJob('fingerprint', { source }, { ...watch, input, onRows });
}

/**
 * Reads what `seenByModels` needs to recognise copies of the models' pictures among some frames. A frame
 * is read only once, and none is for a bundled model.
 */
export async function recognisePictures(
  library: Library,
  models: readonly ModelKey[],
  frameIds: readonly number[],
  watch: Watch,
): Promise<void> {
  if (library.readOnly) return;
  const sources = seenSources(library, models);
  // The tracker itself compares the pictures that a model was adapted on.
  const inherited = sources.filter(({ step, teacher }) => step === 'training' || teacher);
  if (!inherited.some((source) => source.frameIds.length + source.pictures.length > 0)) return;
  const known = seenByModels(library, models);
  const namesakes = [...known.subjects].flatMap(([id, seen]) => (isSeen(seen) ? [] : id));
  // The other frames of a subject with a matching name tell whether they are the same person.
  const ofNamesakes = library.values(
    `SELECT id FROM frames WHERE subject_id IN (
       SELECT subject_id FROM json_each(:frames) CROSS JOIN frames ON frames.id = value
       INTERSECT SELECT value FROM json_each(:namesakes))`,
    { frames: JSON.stringify(frameIds), namesakes: JSON.stringify(namesakes) },
  );
  const learnt = inherited.flatMap((source) => (source.unrecorded ? source.frameIds : []));
  const ids = [...new Set([...frameIds, ...ofNamesakes])].filter((id) => !known.frames.has(id));
  await readKeys(library, [...ids, ...learnt], watch);
  const indexes = seenSources(library, models).map(({ pictures }) => new PictureIndex(pictures));
  const noteCopy = (id: number): void => {
    const [row] = library.tuples<[string, string, string, number]>(
      'SELECT key, name, entry, video_frame FROM picture_keys JOIN frames ON id = frame_id WHERE id = ?',
      id,
    );
    if (!row) return;
    const [key, name, entry, frame] = row;
    const media = { path: entry || name, frame: frame < 0 ? undefined : frame };
    for (const picture of indexes.flatMap((index) => index.find(key, media) ?? []))
      library.run('INSERT OR IGNORE INTO seen_copies VALUES (?, ?)', picture, id);
  };
  await library.writeEach(ids, noteCopy, watch.signal);
}

/**
 * A worker recognises copies from the list in a model's file. If that lists no training pictures, the library finds
 * them.
 */
export async function recogniseUnrecorded(
  library: Library,
  models: readonly ModelKey[],
  frameIds: () => readonly number[],
  watch: Watch,
): Promise<void> {
  if (
    seenSources(library, models).some(({ unrecorded, frameIds: learnt }) => unrecorded && learnt.length > 0)
  )
    await recognisePictures(library, models, frameIds(), watch);
}

const recognisedRuns = perConnection(() => new Set<number>());

/**
 * A run looks for copies of training pictures as it starts. A run from 0.1.0, known by having no total, did not, so it
 * is done before that run is scored.
 */
export async function recogniseForEarlierRuns(
  library: Library,
  runIds: readonly number[],
  watch: Watch,
): Promise<void> {
  const done = recognisedRuns(library);
  for (const runId of runIds.filter((id) => !done.has(id))) {
    const modelId = library.value<number | null>(
      'SELECT model_id FROM runs WHERE id = ? AND total IS NULL',
      runId,
    );
    if (!modelId) continue;
    const ids = library.values(
      'SELECT id FROM run_frames JOIN frames ON id = frame_id WHERE run_id = ? AND labelled',
      runId,
    );
    await recognisePictures(library, [modelId], ids, watch);
    done.add(runId);
  }
}

/**
 * What a model's file should say that it has seen, where the library knows more than the file: files in format 1
 * list no training picture and no teacher.
 */
export async function completedRecord(library: Library, modelId: number | null): Promise<SeenData[]> {
  const unrecorded = seenSources(library, [modelId]).flatMap((source) =>
    source.unrecorded ? source.frameIds : [],
  );
  await readKeys(library, unrecorded, {});
  const sources = seenSources(library, [modelId]).filter(
    ({ step, teacher }) => step === 'training' || teacher,
  );
  return mergeSeen(sources.map(({ frameIds: _frameIds, unrecorded: _unrecorded, ...data }) => data));
}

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
    const subjectId = subjectOfFrame(library, frame.id);
    const answers = known.map(({ model, seen }) => [model, seen.of(frame.id!, subjectId) ?? null] as const);
    return { ...frame, seen: Object.fromEntries(answers) };
  };
}
