import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { FaceJson, LabelKind } from '../src/contracts/library.ts';
import type { FrameSummary } from '../src/main/library/frames.ts';
import { scratchFolder } from './command.ts';
import { atMost, median, type BenchRow } from './row.ts';
import { serveStudio, type ServedStudio } from './served-studio.ts';

const MODEL = 'face68';
const TARGET_MS = 200;
/** Past the most that a model learns from at once. */
const CORRECTIONS = 24;
const VISIBLE = 40;
const SUBJECTS = 4;

type Api = ServedStudio['api'];

async function imported(api: Api, path: string, name: string): Promise<number> {
  const { jobId } = await api.datasets.import.mutate({ path, name });
  for (;;) {
    const job = await api.jobs.get.query({ jobId });
    if (job.kind === 'import' && job.result) return job.result.datasetId;
    if (job.error) throw new Error(job.error);
    await pause(100);
  }
}

/** From sending an edit until the subject's model has learnt it, and until the other frames are refitted. */
async function lesson(
  api: Api,
  { id: frameId, labelId }: Pick<FrameSummary, 'id' | 'labelId'>,
  faces: FaceJson[],
  kind: LabelKind,
  visible: number[],
): Promise<{ learnt: number; refitted: number; frames: number }> {
  const start = performance.now();
  await api.editing.save.mutate({
    frameId,
    basedOn: labelId,
    faces,
    kind,
    title: 'Edit',
    joins: false,
    token: randomUUID(),
  });
  let teaching = (await api.editing.teach.mutate({ frameId, model: MODEL, visible }))!;
  const learnt = performance.now() - start;
  const refusal = teaching.fault ?? teaching.lessons.find(({ id }) => id === frameId)!.refusal;
  if (refusal) throw new Error(refusal);
  while (teaching.waiting > 0) {
    await pause(20);
    teaching = (await api.editing.teach.mutate({ frameId, model: MODEL, visible }))!;
  }
  return { learnt, refitted: performance.now() - start, frames: teaching.refitted };
}

/** Teaches through the served studio's API, as Annotate does. */
export async function* benchTeaching(faces: string): AsyncGenerator<BenchRow> {
  using library = scratchFolder();
  await using studio = await serveStudio(library.path);
  const { api } = studio;
  const framesOf = async (filter: object): Promise<FrameSummary[]> =>
    (await api.frames.page.query({ filter, limit: 1000 })).frames;

  const muct = await imported(api, join(faces, 'muct'), 'muct');
  const photos: number[] = [];
  for (const { id } of (await api.subjects.list.query({ filter: { datasetIds: [muct] } })).slice(
    0,
    SUBJECTS,
  )) {
    for (const frame of await framesOf({ subjectIds: [id] }))
      photos.push((await lesson(api, frame, frame.faces, 'approved', [])).learnt);
  }
  yield { name: 'First lesson, which starts the worker', value: photos.shift()!, unit: 'ms' };
  yield atMost('Approving a photo until the model has learnt it, median', median(photos), 'ms', TARGET_MS);
  yield atMost('The same, slowest', Math.max(...photos), 'ms', TARGET_MS);

  const clip = await framesOf({
    datasetIds: [await imported(api, join(faces, 'clips', 'sister.mkv'), 'clip')],
  });
  const lessons = [];
  for (let i = 0; i < CORRECTIONS; i++) {
    const at = Math.floor((i * clip.length) / CORRECTIONS);
    const frameId = clip[at]!.id;
    const found = await api.editing.suggest.query({
      frameId,
      model: MODEL,
      scheme: MODEL,
      start: { kind: 'detect' },
    });
    const visible = clip.slice(at, at + VISIBLE).map(({ id }) => id);
    if (found[0]) lessons.push(await lesson(api, clip[at]!, [found[0]], 'corrected', visible));
  }
  const times = lessons.map(({ learnt }) => learnt);
  yield atMost(
    'Correcting a video frame until the model has learnt it, median',
    median(times),
    'ms',
    TARGET_MS,
  );
  yield atMost('The same, slowest', Math.max(...times), 'ms', TARGET_MS);
  const rate = median(lessons.map(({ refitted, frames }) => (1000 * frames) / refitted));
  yield { name: 'Refitting the video’s other frames, which have no label', value: rate, unit: 'frames/s' };
}
