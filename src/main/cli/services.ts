/** All that commands need of a library. They import it on demand, so that those on plain files never load SQLite. */
import type { TaskInput, TaskKind } from '../../contracts/library-tasks.ts';
import { JobQueue, type ProgressListener, type StartedJob } from '../jobs/queue.ts';
import type { TaskResult } from '../jobs/tasks.ts';
import { backUpIfDue } from '../library/upkeep/backups.ts';
import type { Library } from '../library/library.ts';
import { withProgress } from './progress.ts';
import { stageLine } from './score-lines.ts';

export { JobQueue };
export { modelAgain, runAgain } from '../library/again.ts';
export { backUp, listBackups, removeBackup } from '../library/upkeep/backups.ts';
export { compareRuns } from '../library/compare.ts';
export * from '../features/curate/services.ts';
export * from '../features/personalise/services.ts';
export { explained } from '../library/database.ts';
export { datasetNamed, listDatasets, renameDataset, setTerms, skippedFiles } from '../library/datasets.ts';
export { listDuplicates } from '../library/upkeep/duplicates.ts';
export { facetsOf } from '../library/facets.ts';
export { frameDetail, framePage, jobFrames, requireFrames } from '../library/frames.ts';
export { approveLabels, revertLabel } from '../library/labels.ts';
export { termsOf } from '../library/learning.ts';
export { Library } from '../library/library.ts';
export { markFromTable } from '../library/mark-table.ts';
export * from '../library/models.ts';
export * from '../library/personal-models.ts';
export { removeDataset, removeSubject } from '../library/removal.ts';
export { restoreBackup } from '../library/upkeep/restore.ts';
export { acceptRun, datasetNames, listRuns, removeRun, renameRun } from '../library/runs.ts';
export { listSavedFilters, removeSavedFilter, saveFilter } from '../library/saved-filters.ts';
export { countBySubject } from '../library/selection.ts';
export { listSubjects, mergeSubjects } from '../library/subjects.ts';
export { filterOf, subjectNamed } from './filter-options.ts';

export async function closeLibrary(library: Library): Promise<void> {
  await backUpIfDue(library);
  library.close();
}

function follow<Result>(
  library: Library,
  start: (queue: JobQueue, listener: ProgressListener) => StartedJob<Result>,
): Promise<Result> {
  return withProgress(({ signal, onProgress, note }) => {
    const queue = new JobQueue(library);
    let reported = 0;
    const job = start(queue, (progress) => {
      progress.stages.slice(reported).map(stageLine).forEach(note);
      reported = progress.stages.length;
      onProgress(progress);
    });
    signal.addEventListener('abort', () => queue.cancel(job.id));
    return job.outcome;
  });
}

/** Runs a job as the API does, so that the studio sees it too, with progress on stderr and Ctrl+C to cancel. */
export function runTask<Kind extends TaskKind>(
  library: Library,
  kind: Kind,
  input: TaskInput<Kind>,
): Promise<TaskResult<Kind>> {
  return follow(library, (queue, listener) => queue.start(kind, input, listener));
}

export function resumeTask(library: Library, jobId: number): Promise<unknown> {
  return follow(library, (queue, listener) => queue.resume(jobId, listener));
}
