import { relative, sep } from 'node:path';
import type { Skipped } from '../../core/records/frame.ts';
import { runJob, WorkerCrash } from '../jobs/worker-process.ts';
import { FATAL, fatalFrames, frameById, jobFrames } from './frames.ts';
import type { Library } from './library.ts';
import { noteFault } from './sources.ts';
import type { TaskContext } from './task.ts';

function framesOfFile(library: Library, path: string): number[] {
  return library
    .tuples<[number, string]>('SELECT id, root FROM datasets')
    .flatMap(([datasetId, root]) =>
      library.values(
        'SELECT id FROM frames WHERE dataset_id = ? AND name = ? AND fault IS NOT ? ORDER BY position',
        [datasetId, relative(root, path).replaceAll(sep, '/'), FATAL],
      ),
    );
}

/** Reads each suspect alone, and marks those that bring down a worker again. Returns whether there was one. */
async function markGuilty(
  library: Library,
  files: string[],
  { signal, onProgress }: TaskContext,
): Promise<boolean> {
  onProgress({ step: 'Looking for the file that stopped the worker', done: 0 });
  const verdicts = [...new Set(files)].map(async (path) => {
    const ids = framesOfFile(library, path);
    if (ids.length === 0) return false;
    const { source, input } = jobFrames(library, ids, () => null);
    try {
      await runJob('fingerprint', { source }, { input, signal });
      return false;
    } catch (error) {
      if (!(error instanceof WorkerCrash && error.files.length > 0)) throw error;
      library.write(() => ids.forEach((id) => noteFault(library, id, FATAL)));
      return ids.some((id) => frameById(library, id).fault === FATAL);
    }
  });
  return (await Promise.all(verdicts)).includes(true);
}

/** Runs a task that can resume, and resumes it past each file that crashes or hangs its worker. */
export async function pastFatalFiles<Result>(
  library: Library,
  context: TaskContext,
  run: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof WorkerCrash && (await markGuilty(library, error.files, context)))) throw error;
    }
  }
}

/** Those files among the frames', for a job's report. */
export function fatalFiles(library: Library, ids: readonly number[]): Skipped[] {
  const fatal = fatalFrames(library);
  return Array.from(new Set(ids.flatMap((id) => fatal.get(id) ?? [])), (file) => ({ file, reason: FATAL }));
}
