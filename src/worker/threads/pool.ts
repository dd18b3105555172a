import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { wrap, type Remote } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import type { Thread } from './thread.ts';

export type RemoteThread = Remote<Thread>;

function threadCount(): number {
  const asked = Number(process.env.LINEAMENT_THREADS);
  return Number.isInteger(asked) && asked > 0 ? asked : availableParallelism();
}

/** One job's threads, each started when first asked for. One that dies takes the process, and main reports it. */
export class ThreadPool implements AsyncDisposable {
  readonly size = threadCount();
  private readonly workers: Worker[] = [];
  private readonly threads: RemoteThread[] = [];

  thread(index: number): RemoteThread {
    while (this.threads.length <= index % this.size) {
      const worker = new Worker(createRequire(import.meta.url).resolve('#thread'));
      this.workers.push(worker);
      this.threads.push(wrap<Thread>(nodeEndpoint(worker)));
    }
    return this.threads[index % this.size]!;
  }

  onAll<T>(call: (thread: RemoteThread) => Promise<T>): Promise<T[]> {
    return Promise.all(Array.from({ length: this.size }, (_, index) => call(this.thread(index))));
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.workers.map((worker) => worker.terminate()));
  }
}
