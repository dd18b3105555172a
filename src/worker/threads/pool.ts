import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap, type Remote } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { threadCount } from '../../contracts/job.ts';
import { customSchemes } from '../../core/shapes/schemes.ts';
import type { ThreadStart, Work, WorkName } from './thread.ts';

export type RemoteThread<Name extends WorkName> = Remote<Work<Name>>;

/** One job's threads, each started when first asked for. One that dies takes the process, and main reports it. */
export class ThreadPool<Name extends WorkName> implements AsyncDisposable {
  readonly size = threadCount(process.env, availableParallelism());
  private readonly workers: Worker[] = [];
  private readonly threads: RemoteThread<Name>[] = [];
  private readonly work: Name;

  constructor(work: Name) {
    this.work = work;
  }

  thread(index: number): RemoteThread<Name> {
    while (this.threads.length <= index % this.size) {
      const worker = new Worker(createRequire(import.meta.url).resolve('#thread'), {
        workerData: { work: this.work, schemes: customSchemes() } satisfies ThreadStart,
      });
      this.workers.push(worker);
      this.threads.push(wrap<Work<Name>>(nodeEndpoint(worker)));
    }
    return this.threads[index % this.size]!;
  }

  onAll<T>(call: (thread: RemoteThread<Name>) => Promise<T>): Promise<T[]> {
    return Promise.all(Array.from({ length: this.size }, (_, index) => call(this.thread(index))));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
