import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { InputError } from '../../../core/errors.ts';
import { counted } from '../../../core/wording.ts';
import { frameById, mediaOf } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { checkSources } from './sources.ts';
import type { TaskContext } from '../../jobs/task-context.ts';

/** A disk that is not mounted may leave an empty folder. */
function isGone(folder: string): boolean {
  try {
    return readdirSync(folder).length === 0;
  } catch {
    return true;
  }
}

/**
 * Runs `work` on frames whose flags are up to date, and fails if their files go away. Files that were missing
 * from the start are only skipped, unless they are all there is, or are what a resumed job is waiting for.
 */
export async function failIfSourcesGoMissing<Result>(
  library: Library,
  { ids, resumed }: { ids: readonly number[]; resumed: boolean },
  context: TaskContext,
  work: () => Promise<Result>,
): Promise<Result> {
  const missing = (): number[] =>
    library.values(
      'SELECT frames.id FROM json_each(?) CROSS JOIN frames ON frames.id = value WHERE missing',
      JSON.stringify(ids),
    );
  const pathOf = (id: number): string => mediaOf(frameById(library, id)).path;
  const before = new Set(missing());
  const requireSources = (): void => {
    const now = missing();
    const lost = now.find(
      (id) => !before.has(id) || now.length === ids.length || (resumed && isGone(dirname(pathOf(id)))),
    );
    if (lost === undefined) return;
    throw new InputError(
      `The files of ${counted(now.length, 'frame')} are missing, such as ${pathOf(lost)}. ` +
        `Bring them back or relink their dataset, then resume job ${context.jobId}.`,
    );
  };
  if (before.size === ids.length) requireSources();
  const result = await work().catch(async (error: unknown) => {
    if (!(error instanceof InputError) || context.signal.aborted) throw error;
    // The worker stops at the first file that has gone, so the others are not flagged yet.
    await checkSources(library, ids, context);
    if (missing().length > before.size) requireSources();
    throw error;
  });
  requireSources();
  return result;
}
