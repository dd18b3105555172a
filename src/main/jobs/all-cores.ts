import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { threadCount } from '../../contracts/job.ts';
import { clamp } from '../../core/numbers.ts';
import type { ProgressWatcher } from './task-context.ts';
import { WorkerProcess } from './worker-process.ts';

/**
 * Runs many small, independent jobs. Each core gets one process, which takes jobs in turn. That keeps all cores busy
 * through the jobs' serial parts, and starts no process twice. The results are in the items' order.
 */
export async function onAllCores<Item, Result>(
  step: string,
  items: readonly Item[],
  { signal, onProgress }: ProgressWatcher,
  work: (item: Item, worker: WorkerProcess) => Promise<Result>,
): Promise<Result[]> {
  const cores = threadCount(process.env, availableParallelism());
  const concurrency = clamp(items.length, 1, cores);
  const threads = Math.floor(cores / concurrency);
  const workers = Array.from({ length: concurrency }, () => new WorkerProcess({}, undefined, threads));
  const idle = [...workers];
  const started: Promise<Result>[] = [];
  let done = 0;
  const workOn = async (item: Item): Promise<Result> => {
    signal.throwIfAborted();
    const worker = idle.pop()!;
    const result = await work(item, worker);
    idle.push(worker);
    onProgress({ step, done: ++done, total: items.length });
    return result;
  };
  onProgress({ step, done, total: items.length });
  try {
    return await pMap(items, (item, index) => (started[index] = workOn(item)), { concurrency });
  } finally {
    for (const worker of workers) worker.close();
    // After a failure the others still tidy up, and must do so before the library closes.
    await Promise.allSettled(started);
  }
}
