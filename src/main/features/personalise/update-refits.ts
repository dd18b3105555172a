import type { FrameFilter } from '../../../contracts/library.ts';
import { Cancelled } from '../../../core/errors.ts';
import type { ProgressWatcher } from '../../jobs/task-context.ts';
import type { Library } from '../../store/library.ts';
import { Selection } from '../../store/selection.ts';
import { PersonalModelCache } from './personal-model-cache.ts';
import { RefitPass } from './refit-pass.ts';
import { followedScope, pendingScopes, type FollowedScope } from './scope.ts';

function pendingWithin(library: Library, { statuses, ...filter }: FrameFilter): FollowedScope[] {
  const pending = pendingScopes(library);
  // A refit changes its frame's status, so the filter's statuses cannot choose the scopes.
  const checkedOnly = filter.labelled || statuses?.every((one) => one === 'corrected' || one === 'approved');
  if (pending.length === 0 || checkedOnly) return [];
  return library.read(() => {
    const selection = new Selection(library, filter);
    const [subjects, sequences] = [selection.tally('subject'), selection.tally('sequence')];
    return pending.filter((scope) =>
      scope.subjectId === null ? sequences.has(scope.sequence) : subjects.has(scope.subjectId),
    );
  });
}

/** Finishes the refits of a selection, so that an export holds what the studio would show, whether or not one is open. */
export async function updateRefits(
  library: Library,
  filter: FrameFilter,
  { signal, onProgress }: ProgressWatcher,
): Promise<void> {
  using models = new PersonalModelCache(library);
  for (const first of pendingWithin(library, filter)) {
    let pass = new RefitPass(library, models, first);
    for (let total = 0; !pass.done;) {
      if (signal.aborted) throw new Cancelled();
      await pass.step();
      total = Math.max(total, pass.waiting!);
      onProgress({ step: 'Refitting', done: total - pass.waiting!, total });
      if (!pass.isOutdated()) continue;
      const scope = followedScope(library, first);
      if (!scope || scope.pending === null) break;
      pass = new RefitPass(library, models, scope);
    }
  }
}
