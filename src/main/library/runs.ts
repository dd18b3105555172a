import type { TaskRequest } from '../../contracts/library-tasks.ts';
import type { FrameFilter } from '../../contracts/library.ts';
import type { TrackedFrame } from '../../contracts/model-jobs.ts';
import { runJob } from '../jobs/worker-process.ts';
import { datasetById } from './datasets.ts';
import { jobFrames, requireFrames } from './frames.ts';
import { addVersion, makeCurrent } from './labels.ts';
import { batches, found, type Library } from './library.ts';
import { framesLearnt, modelNamed, modelSource, type Recipe } from './models.ts';
import { selectIds, Selection } from './selection.ts';
import { checkSources, noteFault } from './sources.ts';
import { packFaces, unpackFaces } from './stored-faces.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export interface Run {
  id: number;
  name: string;
  model: string;
  /** Null for a bundled model. */
  modelId: number | null;
  /** Whether its model is a personal one, or adapted while tracking. */
  adaptive: boolean;
  scheme: string;
  recipe: Recipe;
  /** Frames that it has read, and those in which it found a face. */
  frames: number;
  found: number;
  /** False while it runs, and if it was cut short. */
  complete: boolean;
  author: string;
  createdAt: number;
}

type RunRow = Omit<Run, 'recipe' | 'complete' | 'adaptive'> & {
  recipe: string;
  complete: number;
  adaptive: number;
};

const RUNS = `SELECT id, name, model, model_id AS modelId, scheme, recipe, frames, found, complete, author,
  created_at AS createdAt, recipe ->> '$.options.online' IS NOT NULL OR
    EXISTS (SELECT 1 FROM models WHERE id = model_id AND json_array_length(card, '$.adaptations')) AS adaptive
  FROM runs`;

function runOf(row: RunRow): Run {
  return {
    ...row,
    recipe: JSON.parse(row.recipe) as Recipe,
    complete: Boolean(row.complete),
    adaptive: Boolean(row.adaptive),
  };
}

export function listRuns(library: Library): Run[] {
  return library.rows<RunRow>(`${RUNS} ORDER BY id DESC`).map(runOf);
}

export function runById(library: Library, id: number): Run {
  return runOf(found(library.row<RunRow>(`${RUNS} WHERE id = ?`, id), `run ${id}`));
}

export function runFaces(library: Library, runId: number, frameId: number): Buffer | undefined {
  return library.value('SELECT faces FROM run_frames WHERE run_id = ? AND frame_id = ?', runId, frameId);
}

export function runFrameIds(library: Library, runId: number): Set<number> {
  return new Set(library.values('SELECT frame_id FROM run_frames WHERE run_id = ?', runId));
}

export function datasetNames(library: Library, filter: FrameFilter): string[] {
  const counts = library.read(() => new Selection(library, filter).countByDataset());
  return [...counts.keys()].map((id) => datasetById(library, id).name);
}

export interface RunReport extends SkippedReport {
  run: Run;
  /** Frames that the CSV of boxes has no row for. */
  withoutBox: number;
}

export function trackSelection(
  library: Library,
  request: TaskRequest<'track'>,
  context: TaskContext,
): Promise<RunReport> {
  return trackFrames(library, request, requireFrames(library, request.filter), context);
}

/** Stores rows as they come. A resumed job goes on with its run, from the frames that have no row yet. */
export async function trackFrames(
  library: Library,
  { filter, model: modelName, name, options, boxes }: TaskRequest<'track'>,
  ids: readonly number[],
  context: TaskContext,
): Promise<RunReport> {
  const model = await modelNamed(library, modelName);
  const recipe: Recipe = { filter, datasets: datasetNames(library, filter), options, boxes };
  const title =
    name ??
    `${model.name}${options.online ? ` + ${options.online.method}` : ''} on ${recipe.datasets!.join(', ')}`;
  const runId =
    library.value('SELECT id FROM runs WHERE job_id = ? AND model_id IS ?', context.jobId, model.id) ??
    library.write(() =>
      library.insert(
        `INSERT INTO runs (name, model, model_id, scheme, recipe, job_id, author, created_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
        [title, model.name, model.id, model.card.scheme, JSON.stringify(recipe), context.jobId],
        [library.author, Date.now()],
      ),
    );
  // What online adaptation had learnt ended with its process, so such a run starts over.
  if (options.online) await emptyRun(library, runId);
  const stored = runFrameIds(library, runId);
  const left = ids.filter((id) => !stored.has(id));
  const adapted = new Set(framesLearnt(library, model.id, 'adaptation'));
  const store = ({ id, faces, fault, adaptedOn }: TrackedFrame): void => {
    noteFault(library, id!, fault ?? null);
    if (fault) return;
    library.run(
      'INSERT INTO run_frames SELECT ?, id, ?, ?, ?, ? FROM frames WHERE id = ?',
      [runId, Number(faces.length > 0), faces[0]?.confidence ?? null, Number(adaptedOn || adapted.has(id!))],
      [packFaces(faces), id],
    );
  };
  await checkSources(library, left, context);
  const { source, input } = jobFrames(library, left, () => null);
  const onRows = (rows: TrackedFrame[]): void => {
    for (const batch of batches(rows)) {
      library.write(() => {
        runById(library, runId);
        batch.forEach(store);
      });
    }
  };
  const params = { source, model: modelSource(library, model.name), options, boxes };
  try {
    const { skipped, withoutBox } = left.length
      ? await runJob('track', params, { ...context, input, onRows })
      : { skipped: [], withoutBox: 0 };
    library.write(() => library.run('UPDATE runs SET complete = 1 WHERE id = ?', runId));
    return { run: runById(library, runId), withoutBox, ...skippedReport(skipped) };
  } catch (error) {
    library.write(() => library.run('DELETE FROM runs WHERE id = ? AND frames = 0', runId));
    throw error;
  }
}

async function emptyRun(library: Library, runId: number): Promise<void> {
  library.write(() => library.run('UPDATE runs SET complete = 0 WHERE id = ?', runId));
  await library.writeEach([...runFrameIds(library, runId)], (frameId) =>
    library.run('DELETE FROM run_frames WHERE run_id = ? AND frame_id = ?', runId, frameId),
  );
}

export async function removeRun(library: Library, runId: number): Promise<void> {
  runById(library, runId);
  await emptyRun(library, runId);
  library.write(() => library.run('DELETE FROM runs WHERE id = ?', runId));
}

export function renameRun(library: Library, runId: number, name: string): void {
  library.write(() => library.run('UPDATE runs SET name = ? WHERE id = ?', name, runById(library, runId).id));
}

/** Gives a run's faces, as predicted labels, to the frames that have no label at all. Returns their number. */
export async function acceptRun(library: Library, runId: number, filter: FrameFilter): Promise<number> {
  const note = `run ${runId}: ${runById(library, runId).name}`;
  let accepted = 0;
  await library.writeEach(selectIds(library, filter), (frameId) => {
    if (library.value('SELECT label_id FROM frames WHERE id = ?', frameId) !== null) return;
    const faces = unpackFaces(runFaces(library, runId, frameId)).map(({ landmarks, box }) => ({
      landmarks,
      box,
    }));
    if (faces.length === 0) return;
    const labelId = addVersion(library, frameId, {
      kind: 'predicted',
      action: 'accept',
      faces: packFaces(faces),
      note,
    });
    makeCurrent(library, frameId, labelId, 'predicted', faces);
    accepted++;
  });
  return accepted;
}
