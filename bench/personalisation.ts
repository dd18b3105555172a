import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { faceOf } from '../src/contracts/face-json.ts';
import type { FaceJson, FrameFilter } from '../src/contracts/library.ts';
import { DEFAULT_MODEL } from '../src/contracts/models.ts';
import { Random } from '../src/core/random.ts';
import type { LabelKind } from '../src/core/records/frame.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { converterTo } from '../src/core/shapes/schemes.ts';
import type { Shape } from '../src/core/shapes/shape.ts';
import type { FrameSummary } from '../src/main/store/frames.ts';
import { scratchFolder } from './command.ts';
import { nmeOf } from './nme.ts';
import { atMost, mean, median, type BenchRow } from './row.ts';
import { serveStudio, type ServedStudio } from './served-studio.ts';

const TARGET_MS = 200;
/** Past the most that a model learns from at once. */
const CORRECTIONS = 20;
const VISIBLE = 40;
const SUBJECTS = 4;
const SCORED_AFTER = [0, 1, 2, 4, 8];

interface Timing {
  /** In milliseconds. */
  learnt: number;
  /** Refits a second. */
  rate: number;
}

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

async function save(api: Api, frameId: number, faces: FaceJson[], kind: LabelKind): Promise<void> {
  const [frame] = await api.editing.frames.query({ frameIds: [frameId] });
  const step = { title: 'Edit', joins: false, token: randomUUID() };
  await api.editing.save.mutate({ frameId, basedOn: frame!.labelId, faces, kind, ...step });
}

function detected(api: Api, frameId: number): Promise<FaceJson[]> {
  return api.editing.suggest.query({
    frameId,
    model: DEFAULT_MODEL,
    scheme: face68.id,
    start: { kind: 'detect' },
  });
}

/** Times a correction from its sending until the subject's model has learnt it, and until the others are refitted. */
async function correct(api: Api, frameId: number, faces: FaceJson[], visible: number[]): Promise<Timing> {
  const shown = { frameId, model: DEFAULT_MODEL };
  await api.personalisation.open.mutate({ ...shown, visible });
  const start = performance.now();
  await save(api, frameId, faces, 'corrected');
  let status = (await api.personalisation.status.query(shown))!;
  const learnt = performance.now() - start;
  const refusal = status.fault ?? status.corrections.find(({ id }) => id === frameId)!.refusal;
  if (refusal) throw new Error(refusal);
  while (status.waiting > 0) {
    await pause(20);
    status = (await api.personalisation.status.query(shown))!;
  }
  return { learnt, rate: (1000 * status.refitted) / (performance.now() - start) };
}

function timeRows(what: string, timings: readonly Timing[]): BenchRow[] {
  const times = timings.map(({ learnt }) => learnt);
  return [
    atMost(`Correcting ${what} until the model has learnt it, median`, median(times), 'ms', TARGET_MS),
    atMost(`Correcting ${what}, slowest`, Math.max(...times), 'ms', TARGET_MS),
    {
      name: `Refitting after correcting ${what}`,
      value: median(timings.map(({ rate }) => rate)),
      unit: 'frames/s',
    },
  ];
}

async function framesOf(api: Api, filter: FrameFilter): Promise<FrameSummary[]> {
  return (await api.frames.page.query({ filter, limit: 1000 })).frames;
}

/** The mean NME of what the frames show now, against the labels that they came with. */
async function errorOf(api: Api, labelled: readonly FrameSummary[]): Promise<number> {
  const inModelScheme = ({ faces }: FrameSummary): Shape => {
    const { points, scheme } = faceOf(faces[0]!).landmarks!;
    return converterTo(face68)(points, scheme)!;
  };
  const shown = await api.editing.frames.query({ frameIds: labelled.map(({ id }) => id) });
  return (
    100 * mean(labelled.map((frame, i) => nmeOf(inModelScheme(frame), inModelScheme(shown[i]!), face68)))
  );
}

/** Replaces MUCT's labels by predictions, then gives some back as corrections. */
async function* benchPhotos(api: Api, faces: string): AsyncGenerator<BenchRow> {
  const filter = { datasetIds: [await imported(api, join(faces, 'muct'), 'muct')] };
  const timings: Timing[] = [];
  const errors = SCORED_AFTER.map(() => 0);
  for (const { id } of (await api.subjects.list.query({ filter })).slice(0, SUBJECTS)) {
    const frames = new Random(id).shuffled(await framesOf(api, { subjectIds: [id] }));
    // As Annotate does on opening a frame.
    await api.personalisation.open.mutate({ frameId: frames[0]!.id, model: DEFAULT_MODEL });
    for (const frame of frames) await save(api, frame.id, await detected(api, frame.id), 'predicted');
    const scored = frames.splice(SCORED_AFTER.at(-1)!);
    errors[0]! += (await errorOf(api, scored)) / SUBJECTS;
    for (const [i, frame] of frames.entries()) {
      timings.push(await correct(api, frame.id, frame.faces, []));
      const row = SCORED_AFTER.indexOf(i + 1);
      if (row >= 0) errors[row]! += (await errorOf(api, scored)) / SUBJECTS;
    }
  }
  yield* timeRows('a photo', timings);
  for (const [row, count] of SCORED_AFTER.entries())
    yield {
      name: `NME of the subject's other photos, corrections: ${count}`,
      value: errors[row]!,
      unit: '%',
    };
}

async function* benchVideo(api: Api, faces: string): AsyncGenerator<BenchRow> {
  const datasetId = await imported(api, join(faces, 'clips', 'sister.mkv'), 'clip');
  const ids = (await framesOf(api, { datasetIds: [datasetId] })).map(({ id }) => id);
  const timings: Timing[] = [];
  for (let i = 0; i < CORRECTIONS; i++) {
    const at = Math.floor((i * ids.length) / CORRECTIONS);
    const [face] = await detected(api, ids[at]!);
    if (face) timings.push(await correct(api, ids[at]!, [face], ids.slice(at, at + VISIBLE)));
  }
  yield* timeRows('a video frame', timings);
}

/** Personalises through the served studio's API, as Annotate does. */
export async function* benchPersonalisation(faces: string): AsyncGenerator<BenchRow> {
  using library = scratchFolder();
  await using studio = await serveStudio(library.path);
  yield* benchPhotos(studio.api, faces);
  yield* benchVideo(studio.api, faces);
}
