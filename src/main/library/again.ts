import { taskRequests, type TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import type { Library } from './library.ts';
import { freeModelName, ownModelNamed, type Model } from './models.ts';
import { runById } from './runs.ts';
import { followingMerges } from './saved-filters.ts';

export type Repetition =
  { kind: 'train'; request: TaskRequest<'train'> } | { kind: 'adapt'; request: TaskRequest<'adapt'> };

/** The model may have been renamed, and another may have its old name. Null stands for a bundled one. */
function presentName(library: Library, id: number | null, name: string): string {
  if (id === null) return name;
  const present = library.value<string>('SELECT name FROM models WHERE id = ? AND file IS NOT NULL', id);
  if (present === undefined) throw new InputError(`It needs the model "${name}", which was removed.`);
  return present;
}

/** What the model that a personal one was adapted from is called now. */
export function baseOf(library: Library, { id, recipe }: Model): string {
  const baseId = library.value<number | null>('SELECT base_id FROM models WHERE id = ?', id) ?? null;
  return presentName(library, baseId, recipe.base!);
}

/** The job that makes a model anew from its recipe, with the frames and labels of today. */
export function modelAgain(library: Library, name: string): Repetition {
  const made = ownModelNamed(library, name);
  const { recipe, subjectId } = made;
  if (!recipe.filter) throw new InputError(`"${name}" was imported, so the library cannot make it again.`);
  const request = {
    ...recipe,
    filter: followingMerges(library, recipe.filter),
    name: freeModelName(library, name.replace(/ \(\d+\)$/, '')),
  };
  if (recipe.base === undefined) return { kind: 'train', request: taskRequests.train.parse(request) };
  const model = baseOf(library, made);
  return { kind: 'adapt', request: taskRequests.adapt.parse({ ...request, model, subjectId }) };
}

export function runAgain(library: Library, runId: number): TaskRequest<'track'> {
  const { name, model, modelId, recipe } = runById(library, runId);
  if (recipe.personal)
    throw new InputError(`Run ${runId} used a model for each subject. Personalise them again.`);
  if (!recipe.filter || !recipe.options)
    throw new InputError(`Run ${runId} was not made by tracking here, so it cannot be run again.`);
  const request = {
    ...recipe,
    filter: followingMerges(library, recipe.filter),
    model: presentName(library, modelId, model),
    name: `${name.replace(/, again$/, '').slice(0, 190)}, again`,
  };
  return taskRequests.track.parse(request);
}
