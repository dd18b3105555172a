import type { ExperimentRequest, PlacedFrame } from '../../../contracts/experiment.ts';
import { InputError } from '../../../core/errors.ts';
import type { ExperimentRecord, ExperimentResult } from '../../../core/experiment/result.ts';
import { allSeenError } from '../../../core/metrics/seen-counter.ts';
import { checkAdaptation } from '../../../core/models/registry.ts';
import type { Frame } from '../../../core/records/frame.ts';
import { isSeen } from '../../../core/seen/seen-data.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { filterText } from '../../store/filter-text.ts';
import { jobFrames, requireFrames } from '../../store/frames.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { seenByModels } from '../../store/seen-frames.ts';
import { countBySubject, selectDatasetIds } from '../../store/selection.ts';
import { hasModel, modelName, modelNamed, modelSource } from '../models/models.ts';
import { frameChecker, recogniseUnrecorded } from '../seen/picture-keys.ts';
import { datasetNames } from '../track/runs.ts';

/** `model` and `teacher` are what those models are called now. */
export interface ExperimentSummary extends ExperimentRequest, Pick<ExperimentRecord, 'data'> {
  id: number;
  /** What a request calls them, whatever their names become. */
  refs: Pick<ExperimentRequest, 'model' | 'teacher'>;
  datasetIds: number[];
  author: string;
  createdAt: number;
}

export interface Experiment extends ExperimentSummary, Pick<ExperimentRecord, 'chosen'> {
  result: ExperimentResult;
}

export interface ExperimentRun extends SkippedReport {
  experimentId: number;
  /** Frames that the CSV of boxes has no row for. */
  withoutBox: number;
}

type SummaryRow = Pick<ExperimentSummary, 'id' | 'author' | 'createdAt'> & { recipe: string };

const SUMMARY = 'id, recipe, author, created_at AS createdAt';

function currentModelName(library: Library, ref: string): string {
  const name = modelName(library, ref);
  return name === ref || hasModel(library, ref) ? name : `${name} (removed)`;
}

function summaryOf(library: Library, { id, author, createdAt, recipe }: SummaryRow): ExperimentSummary {
  const { model, teacher, ...stored } = JSON.parse(recipe) as ExperimentSummary;
  const names = {
    model: currentModelName(library, model),
    teacher: teacher && currentModelName(library, teacher),
  };
  return { ...stored, ...names, refs: { model, teacher }, id, author, createdAt };
}

/** Newest first. */
export function listExperiments(library: Library): ExperimentSummary[] {
  return library
    .rows<SummaryRow>(`SELECT ${SUMMARY} FROM experiments ORDER BY id DESC`)
    .map((row) => summaryOf(library, row));
}

export function experimentById(library: Library, id: number): Experiment {
  const sql = `SELECT ${SUMMARY}, result FROM experiments WHERE id = ?`;
  const row = requireFound(library.row<SummaryRow & { result: string }>(sql, id), `experiment ${id}`);
  const summary = summaryOf(library, row);
  return {
    ...summary,
    chosen: filterText(library, summary.filter),
    result: JSON.parse(row.result) as ExperimentResult,
  };
}

export function removeExperiment(library: Library, id: number): void {
  experimentById(library, id);
  library.change('DELETE FROM experiments WHERE id = ?', id);
}

/** Takes a subject's name out of the results. The means that they are part of stay. */
export function forgetInExperiments(library: Library, subjectId: number): void {
  const mentions = library.tuples<[number, string, string]>(
    'SELECT experiment_id, name, place FROM experiment_subjects JOIN subjects ON id = subject_id WHERE id = ?',
    subjectId,
  );
  for (const [id, name, place] of mentions) {
    const { result } = experimentById(library, id);
    const hide = (subject: string): string =>
      subject === name || subject === `${name} in ${place}` ? 'a removed subject' : subject;
    for (const list of ['subjects', 'trainedOn', 'sameName'] as const) result[list] = result[list].map(hide);
    for (const left of result.leftOut) left.subject = hide(left.subject);
    library.run('UPDATE experiments SET result = ? WHERE id = ?', JSON.stringify(result), id);
  }
  library.run('DELETE FROM experiment_subjects WHERE subject_id = ?', subjectId);
}

interface Owner {
  subjectId: number | null;
  dataset: string;
}

/** A merged subject's frames may lie in several datasets, so the subject's own one is their place. */
function ownerOf(library: Library, frameId: number): Owner | undefined {
  return library.row<Owner>(
    `SELECT subject_id AS subjectId, coalesce(datasets.name, 'a removed dataset') AS dataset
     FROM frames LEFT JOIN subjects ON subjects.id = subject_id
     LEFT JOIN datasets ON datasets.id = iif(subject_id IS NULL, frames.dataset_id, subjects.dataset_id)
     WHERE frames.id = ?`,
    frameId,
  );
}

async function teacherIdOf(library: Library, { teacher }: ExperimentRequest): Promise<number | null> {
  return teacher && hasModel(library, teacher) ? (await modelNamed(library, teacher)).id : null;
}

/** Refuses at once what would otherwise fail after its wait in the queue. */
export async function checkExperiment(library: Library, request: ExperimentRequest): Promise<void> {
  const { method, labels, includeSeen } = request.options;
  const model = await modelNamed(library, request.model);
  checkAdaptation(model.card, request.options);
  const filter = { ...request.filter, labelled: true };
  const { length: frames } = requireFrames(library, filter);
  const counts = [...countBySubject(library, filter)];
  const withoutSubject = counts.reduce((left, [, count]) => left - count, frames);
  if (withoutSubject > 1) return;
  const usable = counts.filter(([, count]) => count > 1);
  if (usable.length === 0)
    throw new InputError('No subject has two labelled frames: one to adapt on, and one to score.');
  const teacherId = method === 'auto' && !labels ? await teacherIdOf(library, request) : null;
  const { subjects } = seenByModels(library, [model.id, teacherId]);
  if (!includeSeen && usable.every(([id]) => isSeen(subjects.get(id))))
    throw allSeenError(['The model or its teacher was trained on every one of these subjects.']);
}

export async function runExperiment(
  library: Library,
  request: ExperimentRequest,
  context: TaskContext,
): Promise<ExperimentRun> {
  const { teacher, options, boxes } = request;
  const filter = { ...request.filter, labelled: true };
  const ids = requireFrames(library, filter);
  const model = await modelNamed(library, request.model);
  const synthetic = library.values<string>('SELECT name FROM datasets WHERE synthetic');
  const data = datasetNames(library, filter).map((name) =>
    synthetic.includes(name) ? `${name} (synthetic)` : name,
  );
  const teacherId = await teacherIdOf(library, request);
  const datasetIds = selectDatasetIds(library, filter);
  const recipe = { ...request, data, datasetIds };
  await recogniseUnrecorded(library, [model.id, teacherId], () => ids, context);
  const checked = frameChecker(library, [model.id, teacherId]);
  const { source, input } = jobFrames(library, ids);

  const places = new Map<number, string>();
  const placed = (frame: Frame): PlacedFrame[] => {
    const owner = ownerOf(library, frame.id!);
    if (!owner) return [];
    if (owner.subjectId !== null) places.set(owner.subjectId, owner.dataset);
    return [{ ...checked(frame), place: owner.dataset }];
  };
  const batches = Iterator.from(input)
    .map((frames) => library.read(() => frames.flatMap(placed)))
    .filter((frames) => frames.length > 0);
  const models = {
    model: modelSource(library, model.ref),
    teacher: teacher && modelSource(library, teacher),
  };
  const params = { source, ...models, options, boxes };
  const { skipped, withoutBox, ...result } = await runJob('experiment', params, {
    ...context,
    input: batches,
  });
  const experimentId = library.write(() => {
    const id = library.insert(
      'INSERT INTO experiments (recipe, result, author, created_at) VALUES (?, ?, ?, ?)',
      [JSON.stringify(recipe), JSON.stringify(result), library.author, Date.now()],
    );
    for (const [subjectId, place] of places) {
      library.run('INSERT INTO experiment_subjects VALUES (?, ?, ?)', id, subjectId, place);
      // They may have been removed while it ran.
      if (library.value('SELECT removed FROM subjects WHERE id = ?', subjectId))
        forgetInExperiments(library, subjectId);
    }
    return id;
  });
  return { experimentId, withoutBox, ...skippedReport(skipped) };
}
