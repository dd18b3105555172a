import type {
  CompareModelsRequest,
  PersonaliseAllRequest,
  SubjectOutcome,
} from '../../../contracts/personalise.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { counted } from '../../../core/wording.ts';
import { onAllCores } from '../../jobs/all-cores.ts';
import {
  LISTED_FILES,
  skippedReport,
  type SkippedReport,
  type TaskContext,
} from '../../jobs/task-context.ts';
import { requireFrames } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { countBySubject, selectIds } from '../../store/selection.ts';
import { listSubjects, type Subject } from '../../store/subjects.ts';
import { modelNamed, type Model } from '../models/models.ts';
import { baseModelRef } from '../models/rerun.ts';
import { datasetNames, fillRun, finishRun, runOfJob, trackFrames } from '../track/runs.ts';
import { adaptModel, byMethod, comparedRunName } from './adapt.ts';
import { activatePersonalModel, countFrameUse, personalModelNamed } from './personal-models.ts';

export interface PersonaliseAllReport extends SkippedReport {
  made: number;
  /** The first of them. */
  subjects: SubjectOutcome[];
  /** Frames that were left out because they have no subject. */
  withoutSubject: number;
  /** If asked for: the base model's run, then the personal models'. */
  runIds?: [number, number];
}

interface Adapted {
  subject: Subject;
  model: Model;
}

/** One run in which each subject is tracked by their own model. Only then do the models come into use. */
async function compareAll(
  library: Library,
  { filter, model: baseName, options, boxes }: PersonaliseAllRequest,
  adapted: readonly Adapted[],
  context: TaskContext,
): Promise<[number, number]> {
  const base = await modelNamed(library, baseName);
  const fit = { options: { repeats: options.repeats }, boxes };
  const all = { ...filter, subjectIds: adapted.map(({ subject }) => subject.id) };
  const before = await trackFrames(
    library,
    { ...fit, filter: all, model: base.ref },
    selectIds(library, all),
    context,
  );
  const datasets = datasetNames(library, all);
  const recipe = { ...fit, filter: all, datasets, personal: true };
  const run = runOfJob(
    library,
    context,
    `${base.name}, personalised ${byMethod(options)}, on ${datasets.join(', ')}`,
    base,
    recipe,
    before.run.total!,
  );
  await onAllCores('Tracking with the personal models', adapted, context, ({ subject, model }, worker) => {
    const ids = selectIds(library, { ...filter, subjectIds: [subject.id] });
    return fillRun(library, run, model, fit, ids, { ...context, worker, onProgress() {} });
  });
  finishRun(library, run.id);
  library.write(() => adapted.forEach(({ model }) => activatePersonalModel(library, model.ref)));
  return [before.run.id, run.id];
}

export function checkPersonaliseAll(
  { filter, images, compare }: PersonaliseAllRequest,
  library: Library,
): void {
  if (!compare || images === undefined) return;
  const counts = [...countBySubject(library, filter).values()];
  if (counts.length > 0 && counts.every((frames) => frames <= images))
    throw new InputError(
      `No subject has more than ${counted(images, 'frame')}, so adapting on ${images} leaves none to compare on.`,
    );
}

/** A resumed job keeps the models that it has made. A subject that cannot be adapted to stops no other. */
export async function personaliseAll(
  library: Library,
  request: PersonaliseAllRequest,
  context: TaskContext,
): Promise<PersonaliseAllReport> {
  const { length: frames } = requireFrames(library, request.filter);
  await modelNamed(library, request.model);
  const subjects = listSubjects(library, request.filter);
  if (subjects.length === 0)
    throw new InputError(
      'These frames name no subject. Assign them to subjects, or import them with a pattern.',
    );
  const skipped: Skipped[] = [];
  const outcomes = await onAllCores('Subjects', subjects, context, async (subject, worker) => {
    try {
      const own = { ...context, worker, onProgress() {} };
      const { model } = await adaptModel(
        library,
        { ...request, subjectId: subject.id },
        own,
        request.compare,
      );
      return [{ subject, model }];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      skipped.push({ file: `subject ${subject.name}`, reason: error.message });
      return [];
    }
  });
  const adapted = outcomes.flat();
  if (adapted.length === 0) throw new InputError(`No subject could be adapted to. ${skipped[0]!.reason}`);
  return {
    made: adapted.length,
    subjects: adapted.slice(0, LISTED_FILES).map(({ subject, model }) => ({
      subject: subject.name,
      model: model.name,
      ref: model.ref,
      ...countFrameUse(library, model.id!),
    })),
    withoutSubject: subjects.reduce((left, subject) => left - subject.frames, frames),
    runIds: request.compare ? await compareAll(library, request, adapted, context) : undefined,
    ...skippedReport(skipped),
  };
}

/** The run of the generic or the older model comes first. Comparing them leaves out the frames that either has learnt from. */
export async function compareModels(
  library: Library,
  request: CompareModelsRequest,
  context: TaskContext,
): Promise<{ runIds: number[] }> {
  const personal = personalModelNamed(library, request.model);
  const other = await modelNamed(library, request.other ?? baseModelRef(library, personal));
  if (other.id === personal.id) throw new InputError('Name two different models.');
  const isLater = other.subjectId !== null && other.id! > personal.id!;
  const filter = { subjectIds: [personal.subjectId] };
  const ids = requireFrames(library, filter);
  const runIds = [];
  for (const model of isLater ? [personal, other] : [other, personal]) {
    const fit = { filter, model: model.ref, name: comparedRunName(model, personal.subject!), options: {} };
    runIds.push((await trackFrames(library, fit, ids, context)).run.id);
  }
  return { runIds };
}
