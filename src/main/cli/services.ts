/** All that commands need of a library. They import it on demand, so that those on plain files never load SQLite. */
import type { TaskInput, TaskKind } from '../../contracts/tasks.ts';
import { JobQueue, type ProgressListener, type StartedJob } from '../jobs/queue.ts';
import type { TaskResult } from '../jobs/tasks.ts';
import { backUpIfDue } from '../features/backup/backups.ts';
import type { Library } from '../store/library.ts';
import { withProgress } from './progress.ts';
import { stageLine } from './score-lines.ts';

export { JobQueue };
export { modelAgain, runAgain } from '../features/models/rerun.ts';
export { backUp, listBackups, removeBackup } from '../features/backup/backups.ts';
export { compareRuns } from '../features/compare/service.ts';
export * from '../features/curate/services.ts';
export * from '../features/personalise/services.ts';
export { explained } from '../store/connection.ts';
export { datasetNamed, listDatasets, renameDataset, setTerms, skippedFiles } from '../store/datasets.ts';
export { listDuplicates } from '../features/duplicates/duplicates.ts';
export { facetsOf } from '../store/facets.ts';
export { frameDetail, framePage, jobFrames, requireFrames } from '../store/frames.ts';
export { approveLabels, revertLabel } from '../store/labels.ts';
export { termsOf } from '../features/personalise/adapt.ts';
export { Library } from '../store/library.ts';
export { markFromTable } from '../features/curate/mark-table.ts';
export * from '../features/models/models.ts';
export * from '../features/personalise/personal-models.ts';
export { removeDataset, removeSubject } from '../features/remove/removal.ts';
export { restoreBackup } from '../features/backup/restore.ts';
export { acceptRun, datasetNames, listRuns, removeRun, renameRun } from '../features/track/runs.ts';
export { listSavedFilters, removeSavedFilter, saveFilter } from '../features/curate/saved-filters.ts';
export { countBySubject } from '../store/selection.ts';
export { listSubjects, mergeSubjects } from '../store/subjects.ts';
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
