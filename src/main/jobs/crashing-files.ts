import type { Skipped } from '../../core/records/frame.ts';
import { nameFrom } from '../../files/paths.ts';
import { recordFault } from '../features/sources/sources.ts';
import { DECODER_CRASH, crashingFrames, frameById, jobFrames } from '../store/frames.ts';
import type { Library } from '../store/library.ts';
import type { TaskContext } from './task-context.ts';
import { runJob, WorkerCrash } from './worker-process.ts';

function framesOfFile(library: Library, path: string): number[] {
  return library
    .tuples<[number, string]>('SELECT id, root FROM datasets')
    .flatMap(([datasetId, root]) =>
      library.values(
        'SELECT id FROM frames WHERE dataset_id = ? AND name = ? AND fault IS NOT ? ORDER BY position',
        [datasetId, nameFrom(root, path), DECODER_CRASH],
      ),
    );
}

/** Reads each of the files alone, and marks those that crash a worker again. Returns whether there was one. */
async function markCrashingFiles(
  library: Library,
  files: string[],
  { signal, onProgress }: TaskContext,
): Promise<boolean> {
  onProgress({ step: 'Looking for the file that stopped the worker', done: 0 });
  const crashes = [...new Set(files)].map(async (path) => {
    const ids = framesOfFile(library, path);
    if (ids.length === 0) return false;
    const { source, input } = jobFrames(library, ids, () => null);
    try {
      await runJob('fingerprint', { source }, { input, signal });
      return false;
    } catch (error) {
      if (!(error instanceof WorkerCrash && error.files.length > 0)) throw error;
      library.write(() => ids.forEach((id) => recordFault(library, id, DECODER_CRASH)));
      return ids.some((id) => frameById(library, id).fault === DECODER_CRASH);
    }
  });
  return (await Promise.all(crashes)).includes(true);
}

/** Runs a task that can resume, and resumes it past each file that crashes or hangs its worker. */
export async function retryPastCrashingFiles<Result>(
  library: Library,
  context: TaskContext,
  run: () => Promise<Result>,
): Promise<Result> {
  for (;;) {
    try {
      return await run();
    } catch (error) {
      if (!(error instanceof WorkerCrash && (await markCrashingFiles(library, error.files, context))))
        throw error;
    }
  }
}

/** Lists the files of these frames that crash the decoder, for a job's report. */
export function crashingFiles(library: Library, ids: readonly number[]): Skipped[] {
  const fatal = crashingFrames(library);
  return Array.from(new Set(ids.flatMap((id) => fatal.get(id) ?? [])), (file) => ({
    file,
    reason: DECODER_CRASH,
  }));
}
