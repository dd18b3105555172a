import type { ExperimentRequest, PlacedFrame } from '../../contracts/experiment.ts';
import type { ExperimentRecord, ExperimentResult } from '../../core/experiment/result.ts';
import type { Frame } from '../../core/records/frame.ts';
import { runJob } from '../jobs/worker-process.ts';
import { jobFrames, requireFrames } from './frames.ts';
import { found, type Library } from './library.ts';
import { modelNamed, modelSource } from './models.ts';
import { datasetNames } from './runs.ts';
import { seenFrames, seenSubjects } from './seen-subjects.ts';
import { countBySubject } from './selection.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export interface ExperimentSummary extends ExperimentRequest, Pick<ExperimentRecord, 'data'> {
  id: number;
  author: string;
  createdAt: number;
}

export interface Experiment extends ExperimentSummary {
  result: ExperimentResult;
}

export interface ExperimentReport extends SkippedReport {
  experimentId: number;
  /** Frames that the CSV of boxes has no row for. */
  withoutBox: number;
}

type SummaryRow = Pick<ExperimentSummary, 'id' | 'author' | 'createdAt'> & { recipe: string };

const SUMMARY = 'id, recipe, author, created_at AS createdAt';

function summaryOf({ id, author, createdAt, recipe }: SummaryRow): ExperimentSummary {
  return { ...(JSON.parse(recipe) as ExperimentSummary), id, author, createdAt };
}

/** Newest first. */
export function listExperiments(library: Library): ExperimentSummary[] {
  return library.rows<SummaryRow>(`SELECT ${SUMMARY} FROM experiments ORDER BY id DESC`).map(summaryOf);
}

export function experimentById(library: Library, id: number): Experiment {
  const sql = `SELECT ${SUMMARY}, result FROM experiments WHERE id = ?`;
  const row = found(library.row<SummaryRow & { result: string }>(sql, id), `experiment ${id}`);
  return { ...summaryOf(row), result: JSON.parse(row.result) as ExperimentResult };
}

export function removeExperiment(library: Library, id: number): void {
  experimentById(library, id);
  library.write(() => library.run('DELETE FROM experiments WHERE id = ?', id));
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

export async function runExperiment(
  library: Library,
  request: ExperimentRequest,
  context: TaskContext,
): Promise<ExperimentReport> {
  const { teacher, options, boxes } = request;
  const filter = { ...request.filter, labelled: true };
  const ids = requireFrames(library, filter);
  const model = await modelNamed(library, request.model);
  const synthetic = library.values<string>('SELECT name FROM datasets WHERE synthetic');
  const data = datasetNames(library, filter).map((name) =>
    synthetic.includes(name) ? `${name} (synthetic)` : name,
  );
  const recipe = { ...request, data };
  const seen = seenSubjects(library, model.id, countBySubject(library, filter).keys());
  const trainedSubjects = new Set<number | null>(seen.trainedOn.map(({ id }) => id));
  const trainedFrames = new Set(seenFrames(library, model.id, ids));
  const { source, input } = jobFrames(library, ids);

  const places = new Map<number, string>();
  const placed = (frame: Frame): PlacedFrame[] => {
    const owner = ownerOf(library, frame.id!);
    if (!owner) return [];
    if (owner.subjectId !== null) places.set(owner.subjectId, owner.dataset);
    const trainedOn = trainedSubjects.has(owner.subjectId) || trainedFrames.has(frame.id!);
    return [{ ...frame, place: owner.dataset, trainedOn }];
  };
  const batches = Iterator.from(input)
    .map((frames) => library.read(() => frames.flatMap(placed)))
    .filter((frames) => frames.length > 0);
  const { skipped, withoutBox, ...result } = await runJob(
    'experiment',
    {
      source,
      model: modelSource(library, model.name),
      teacher: teacher && modelSource(library, teacher),
      options,
      boxes,
    },
    { ...context, input: batches },
  );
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
