import type { TaskRequest } from '../../../contracts/tasks.ts';
import type { HeldOut } from '../../../contracts/models.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { crashingFiles } from '../../jobs/crashing-files.ts';
import { jobFrames } from '../../store/frames.ts';
import { termsOf, type ModelReport } from '../personalise/adapt.ts';
import type { Library } from '../../store/library.ts';
import { addModel, modelMadeBy, requireFreeName } from '../models/models.ts';
import { datasetNames } from '../track/runs.ts';
import { changedSinceLabelling } from '../sources/sources.ts';
import { skippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { requireTrainingFrames } from './training-frames.ts';

export interface TrainingReport extends ModelReport {
  heldOut: HeldOut;
}

export function checkTraining({ name }: TaskRequest<'train'>, library: Library): void {
  requireFreeName(library, name);
}

export async function trainModel(
  library: Library,
  { name, filter, options, boxes }: TaskRequest<'train'>,
  context: TaskContext,
): Promise<TrainingReport> {
  const made = modelMadeBy(library, context.jobId);
  if (made) return { model: made, heldOut: made.recipe.heldOut ?? {}, ...skippedReport([]) };
  const changed = await changedSinceLabelling(library, filter, context);
  const { frameIds, heldOut } = requireTrainingFrames(library, filter, options);
  const datasets = datasetNames(library, { frameIds, excluded: 'show' });
  const terms = termsOf(library, datasets, options.terms);
  const recipe = { filter, datasets, heldOut, options, boxes };
  let skipped: Skipped[] = [];
  const model = await addModel(library, { name, recipe, jobId: context.jobId }, async (out) => {
    const { source, input } = jobFrames(library, frameIds);
    const written = await runJob(
      'train',
      { source, options: { ...options, terms }, boxes, out },
      { ...context, input, onRows: context.onStages },
    );
    skipped = [...changed, ...crashingFiles(library, frameIds), ...written.skipped];
    return { card: written.card, frameIds };
  });
  return { model, heldOut, ...skippedReport(skipped) };
}
