import { resolve } from 'node:path';
import type { ModelCard, SeenData, SeenSubject, Route, PublicSet } from '../../core/records/model-card.ts';
import { bundledSubjects } from '../../core/seen/bundled-subjects.ts';
import { PUBLIC_SET_NAMES, publicSetOf } from '../../core/seen/public-sets.ts';
import { moreCertain, seenData, SeenIndex, type Seen } from '../../core/seen/seen-data.ts';
import { subjectAt, subjectListedAs } from '../../core/seen/subject-origin.ts';
import type { Connection } from './connection.ts';

/** A library model's id, or a bundled model's name. */
export type ModelKey = number | string | null;

/** What some models have seen of a library. */
export interface SeenFrames {
  /** The frames whose very picture was learnt from, by id. */
  frames: Map<number, Seen>;
  /** The subjects of the training data, and those who only share a name with one, by id. */
  subjects: Map<number, Seen>;
  of(frameId: number, subjectId: number | null): Seen | undefined;
}

/** Data that reached a model, with the frames that the library itself gave it. */
interface Source extends SeenData {
  frameIds: number[];
  /** The model was trained before cards listed their pictures. */
  unrecorded?: boolean;
}

interface Ancestor {
  id: number;
  teacher: number;
  personal: number;
  card: string;
  data: string | null;
}

/** The models, their bases and their teachers, to any depth. Removed models keep their rows for this. */
function ancestors(library: Connection, modelIds: readonly number[]): Ancestor[] {
  return library.rows(
    `WITH RECURSIVE lineage (id, teacher) AS (
       SELECT value, 0 FROM json_each(?)
       UNION SELECT base_id, teacher FROM lineage JOIN models USING (id)
       UNION SELECT teacher_id, 1 FROM lineage JOIN models USING (id))
     SELECT id, teacher, subject_id IS NOT NULL AS personal, card, data
     FROM lineage JOIN models USING (id) LEFT JOIN seen_data ON model_id = id ORDER BY teacher, id DESC`,
    JSON.stringify(modelIds),
  );
}

function ownersOf(library: Connection, frameIds: readonly number[]): [subjectId: number, frameId: number][] {
  return library.tuples(
    `SELECT subject_id, min(frames.id) FROM json_each(?) CROSS JOIN frames ON frames.id = value
     WHERE subject_id IS NOT NULL GROUP BY subject_id, dataset_id`,
    JSON.stringify(frameIds),
  );
}

/** Where one of a subject's pictures lies. */
function pathOf(library: Connection, column: 'frames.id' | 'subject_id', id: number): string | undefined {
  const [place] = library.tuples<[string, string]>(
    `SELECT root, frames.name FROM frames JOIN datasets ON datasets.id = dataset_id WHERE ${column} = ? LIMIT 1`,
    id,
  );
  return place && resolve(...place);
}

function subjectsOf(library: Connection, frameIds: readonly number[]): SeenSubject[] {
  return ownersOf(library, frameIds).map(([subjectId, frameId]) =>
    subjectAt(
      library.value<string>('SELECT name FROM subjects WHERE id = ?', subjectId)!,
      pathOf(library, 'frames.id', frameId)!,
    ),
  );
}

function sourcesOf(library: Connection, { id, teacher, personal, card: json, data }: Ancestor): Source[] {
  const card = JSON.parse(json) as ModelCard;
  const frameIds = library.values('SELECT frame_id FROM model_frames WHERE model_id = ?', id);
  const unrecorded = !personal && data === null;
  const given: Source = {
    step: personal ? 'adaptation' : 'training',
    teacher: false,
    frameIds,
    unrecorded,
    subjects: personal ? [] : subjectsOf(library, frameIds),
    pictures: unrecorded
      ? library.values(
          'SELECT key FROM model_frames JOIN picture_keys USING (frame_id) WHERE model_id = ?',
          id,
        )
      : [],
  };
  // The library's frames are more exact than the names on a card, and a base model is listed as an ancestor of its own.
  const subjects = personal || frameIds.length > 0 ? [] : card.subjects;
  const recorded = seenData({ ...card, subjects, seen: JSON.parse(data ?? '[]') as SeenData[] });
  return [given, ...recorded.map((part) => ({ ...part, frameIds: [] }))].map((source) => ({
    ...source,
    teacher: source.teacher || Boolean(teacher),
  }));
}

function bundledSources(name: string): Source[] {
  return [
    {
      step: 'training',
      teacher: false,
      subjects: bundledSubjects(name).map(subjectListedAs),
      pictures: [],
      publicSets: name === 'head68' ? ['300-W', 'AFLW'] : ['300-W'],
      frameIds: [],
    },
  ];
}

/** All the data that reached some models. */
export function seenSources(library: Connection, models: readonly ModelKey[]): Source[] {
  const ids = models.filter((model) => typeof model === 'number');
  return [
    ...ancestors(library, ids).flatMap((ancestor) => sourcesOf(library, ancestor)),
    ...models.filter((model) => typeof model === 'string').flatMap(bundledSources),
  ];
}

/** The subjects that go, or once went, by a name that the data lists. */
function namesakes(library: Connection, data: readonly SeenData[]): [subjectId: number, name: string][] {
  return library.tuples(
    'SELECT coalesce(merged_into, id), name FROM subjects WHERE name IN (SELECT value FROM json_each(?))',
    JSON.stringify(data.flatMap(({ subjects }) => subjects.map(({ name }) => name))),
  );
}

const foundPublic = new WeakMap<
  Connection,
  { stamp: string; ids: Map<PublicSet | undefined, [number, string][]> }
>();

/** The search reads every frame's name, so it is repeated only when frames have come or a dataset has moved. */
function framesOfPublicSet(library: Connection, set: PublicSet): number[] {
  const stamp = library.value<string>(
    'SELECT json_array((SELECT max(id) FROM frames), json_group_array(root)) FROM datasets',
  )!;
  if (foundPublic.get(library)?.stamp !== stamp) {
    const likely = library.tuples<[number, string]>(
      `SELECT frames.id, root || '/' || frames.name AS path FROM frames JOIN datasets ON datasets.id = dataset_id
       WHERE video_frame < 0 AND (${PUBLIC_SET_NAMES.map((name) => `path LIKE '%${name}%'`).join(' OR ')})`,
    );
    foundPublic.set(library, { stamp, ids: Map.groupBy(likely, ([, path]) => publicSetOf(path)) });
  }
  return (foundPublic.get(library)!.ids.get(set) ?? []).map(([id]) => id);
}

function seenOf(library: Connection, sources: readonly Source[]): SeenFrames {
  const frames = new Map<number, Seen>();
  const subjects = new Map<number, Seen>();
  const note = (into: Map<number, Seen>, id: number, seen: Seen | undefined): void => {
    if (seen) into.set(id, moreCertain(into.get(id), seen)!);
  };
  for (const { step, teacher, frameIds, pictures, publicSets = [] } of sources) {
    const route: Route = { step, teacher };
    const copies = library.values(
      'SELECT frame_id FROM json_each(?) CROSS JOIN seen_copies ON picture = value',
      JSON.stringify(pictures),
    );
    const ids = [...frameIds, ...copies];
    const picture: Seen = { ...route, what: 'picture' };
    for (const id of [...ids, ...publicSets.flatMap((set) => framesOfPublicSet(library, set))])
      note(frames, id, picture);
    if (step === 'training')
      for (const [id] of ownersOf(library, ids)) note(subjects, id, { ...route, what: 'subject' });
  }
  const index = new SeenIndex(
    sources.map(({ step, teacher, subjects }) => ({ step, teacher, subjects, pictures: [] })),
  );
  for (const [id, subject] of namesakes(library, sources)) {
    const path = pathOf(library, 'subject_id', id);
    if (path) note(subjects, id, index.of({ subject, media: { path } }));
  }
  return {
    frames,
    subjects,
    of: (frameId, subjectId) => frames.get(frameId) ?? subjects.get(subjectId ?? 0),
  };
}

/** What models have seen, by themselves, their bases and their teachers. */
export function seenByModels(library: Connection, models: readonly ModelKey[]): SeenFrames {
  return library.read(() => seenOf(library, seenSources(library, models)));
}

/** The same for a run, which may have tracked each subject with their own model. */
export function seenByRun(library: Connection, runId: number): SeenFrames {
  const models = library.values<ModelKey>(
    `SELECT coalesce(model_id, model) FROM runs WHERE id = :runId AND recipe ->> '$.importedFrom' IS NULL UNION
     SELECT models.id FROM runs JOIN models USING (job_id) WHERE runs.id = :runId AND runs.recipe ->> '$.personal'`,
    { runId },
  );
  return seenByModels(library, models);
}
