import type { Progress } from '../contracts/job.ts';
import type { JobName, Jobs } from '../contracts/protocol.ts';

export interface JobContext<Row = never, Input = never> {
  /** Aborted when the job is cancelled; `signal.throwIfAborted()` then ends it. */
  signal: AbortSignal;
  /** This is cheap enough to call for every item. */
  progress(progress: Progress): void;
  /** Runs a decoder, so that main can name `file` if the process dies or hangs in it. */
  reading<T>(file: string, read: () => Promise<T>): Promise<T>;
  /** What main streams to the job. It can be read once. */
  input(): AsyncIterable<Input>;
  /** Resolves when main has stored the rows. */
  send(rows: Row[]): Promise<void>;
}

export type Handler<Name extends JobName> = (
  params: Jobs[Name]['params'],
  context: JobContext<Jobs[Name]['row'], Jobs[Name]['input']>,
) => Promise<Jobs[Name]['result']>;
