import type { CompareModelsRequest } from '../../../contracts/personalise.ts';
import { InputError } from '../../../core/errors.ts';
import type { TaskContext } from '../../jobs/task-context.ts';
import { requireFrames } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { modelNamed } from '../models/models.ts';
import { baseModelRef } from '../models/rerun.ts';
import { trackFrames } from '../track/runs.ts';
import { comparedRunName } from './adapt.ts';
import { personalModelNamed } from './personal-models.ts';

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
