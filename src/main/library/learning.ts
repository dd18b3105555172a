import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { runJob } from '../jobs/worker-process.ts';
import { findDataset } from './datasets.ts';
import { fatalFiles } from './fatal-files.ts';
import { jobFrames, requireFrames } from './frames.ts';
import type { Library } from './library.ts';
import {
  addModel,
  framesLearnt,
  modelMadeBy,
  modelNamed,
  modelSource,
  requireFreeName,
  type Model,
} from './models.ts';
import { datasetNames, trackFrames } from './runs.ts';
import { changedSinceLabelling } from './sources.ts';
import { subjectById } from './subjects.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export interface ModelReport extends SkippedReport {
  model: Model;
}

export interface PersonaliseReport extends ModelReport {
  /** The base model's run, then the personal model's. */
  runIds: [number, number];
}

/** A line for each of the datasets that has terms, after the user's own. */
export function termsOf(library: Library, datasets: string[], own?: string): string | undefined {
  const lines = datasets.flatMap((name) => {
    const terms = findDataset(library, name)?.terms;
    return terms ? [`${name}: ${terms}`] : [];
  });
  return [...(own ? [own] : []), ...lines].join('\n') || undefined;
}

export async function trainModel(
  library: Library,
  { name, filter, options, boxes }: TaskRequest<'train'>,
  context: TaskContext,
): Promise<ModelReport> {
  let skipped: Skipped[] = [];
  let model = modelMadeBy(library, context.jobId);
  if (!model) {
    requireFreeName(library, name);
    const labelled = { ...filter, labelled: true };
    const changed = await changedSinceLabelling(library, filter, context);
    const frameIds = requireFrames(library, labelled);
    const datasets = datasetNames(library, labelled);
    const terms = termsOf(library, datasets, options.terms);
    const recipe = { filter, datasets, options, boxes };
    model = await addModel(library, { name, recipe, jobId: context.jobId }, async (out) => {
      const { source, input } = jobFrames(library, frameIds);
      const written = await runJob(
        'train',
        { source, options: { ...options, terms }, boxes, out },
        { ...context, input, onRows: context.onStages },
      );
      skipped = [...changed, ...fatalFiles(library, frameIds), ...written.skipped];
      return { card: written.card, frameIds };
    });
  }
  return { model, ...skippedReport(skipped) };
}

export async function adaptModel(
  library: Library,
  { subjectId, model: baseName, name, teacher, options, images, boxes, ...request }: TaskRequest<'adapt'>,
  context: TaskContext,
): Promise<ModelReport> {
  let skipped: Skipped[] = [];
  let model = modelMadeBy(library, context.jobId, subjectId);
  if (!model) {
    if (name) requireFreeName(library, name);
    const subject = subjectById(library, subjectId);
    const base = await modelNamed(library, baseName);
    const filter = { ...request.filter, subjectIds: [subjectId] };
    const changed = options.method === 'auto' ? await changedSinceLabelling(library, filter, context) : [];
    const { source, input } = jobFrames(library, requireFrames(library, filter));
    const recipe = {
      filter,
      datasets: datasetNames(library, filter),
      base: base.name,
      teacher,
      options,
      images,
      boxes,
    };
    const record = {
      name: name ?? `${base.name} for ${subject.name}`,
      recipe,
      baseId: base.id,
      subjectId,
      jobId: context.jobId,
    };
    model = await addModel(library, record, async (out) => {
      const terms = termsOf(library, recipe.datasets);
      const params = { source, model: modelSource(library, base.name), options, images, boxes, terms, out };
      const taught = { teacher: teacher && modelSource(library, teacher), difference: true };
      const written = await runJob('adapt', { ...params, ...taught }, { ...context, input });
      skipped = [...changed, ...written.skipped];
      const { card, baseFile, frames } = written;
      const frameIds = frames.flatMap(({ id, used }) => (used ? id! : []));
      const teacherId = written.taught ? (await modelNamed(library, teacher!)).id : null;
      return { card, baseFile, teacherId, frameIds, refused: frames.filter(({ used }) => !used) };
    });
  }
  return { model, ...skippedReport(skipped) };
}

/** Adapts on τ of a subject's frames, then runs the base and the personal model on the rest. */
export async function personalise(
  library: Library,
  request: TaskRequest<'personalise'>,
  context: TaskContext,
): Promise<PersonaliseReport> {
  const subject = subjectById(library, request.subjectId);
  const filter = { ...request.filter, subjectIds: [subject.id] };
  const ids = requireFrames(library, filter);
  if (request.images >= ids.length) {
    throw new InputError(
      `Subject ${subject.name} has ${ids.length} frames, so adapting on ${request.images} leaves none to compare on.`,
    );
  }
  const adapted = await adaptModel(library, request, context);
  const used = new Set(framesLearnt(library, adapted.model.id, 'adaptation'));
  const rest = ids.filter((id) => !used.has(id));
  const track = (model: string, name: string): ReturnType<typeof trackFrames> =>
    trackFrames(
      library,
      { filter, model, name, options: { repeats: request.options.repeats }, boxes: request.boxes },
      rest,
      context,
    );
  const before = await track(request.model, `${request.model} on ${subject.name}`);
  const after = await track(adapted.model.name, adapted.model.name);
  return {
    model: adapted.model,
    runIds: [before.run.id, after.run.id],
    ...skippedReport([...adapted.skipped, ...after.skipped]),
  };
}
