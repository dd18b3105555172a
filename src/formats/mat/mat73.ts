import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';
import { InputError } from '../../core/errors.ts';
import { damaged, type MatValue } from './mat-value.ts';

// After an error HDF5 keeps stale handles, which spoil later reads, and a damaged file can make it
// loop. So it runs on a thread, started from this same module, that is replaced after any failure.
const THREAD_ROLE = 'MAT 7.3 reader';
const THREADS = 2;
/** Left to itself, a thread keeps some 100 MB of garbage. */
const resourceLimits = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 256 };
/** This is dozens of times what an undamaged file takes. */
const TIMEOUT = { ms: 20_000, msPerMegabyte: 2000 };

interface Request {
  path: string;
  name: string;
  fields: readonly string[];
}

interface Reply {
  value?: MatValue;
  fault?: string;
}

/** Each has its own thread, started when it is first needed, and takes one file at a time. */
interface ReaderThread {
  thread?: Worker;
  queue: Promise<unknown>;
  waiting: number;
}

const readers: ReaderThread[] = Array.from({ length: THREADS }, () => ({
  queue: Promise.resolve(),
  waiting: 0,
}));

/** Reads one variable of a version 7.3 MAT file of `bytes` bytes. */
export function mat73Variable(request: Request, bytes: number): Promise<MatValue | undefined> {
  const reader = readers.reduce((best, other) => (other.waiting < best.waiting ? other : best));
  reader.waiting++;
  const result = reader.queue.then(() =>
    ask(reader, request, TIMEOUT.ms + (TIMEOUT.msPerMegabyte * bytes) / 2 ** 20),
  );
  reader.queue = result.catch(() => {}).then(() => reader.waiting--);
  return result;
}

async function ask(reader: ReaderThread, request: Request, timeoutMs: number): Promise<MatValue | undefined> {
  // `stderr` keeps HDF5's own complaints off the user's terminal.
  const worker = (reader.thread ??= new Worker(new URL(import.meta.url), {
    workerData: THREAD_ROLE,
    stderr: true,
    resourceLimits,
  }));
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    worker.ref();
    worker.postMessage(request);
    const [{ value, fault }] = (await once(worker, 'message', { signal })) as [Reply];
    if (fault) throw new InputError(fault);
    worker.unref();
    return value;
  } catch (error) {
    reader.thread = undefined;
    await worker.terminate();
    throw signal.aborted ? new InputError('Reading it did not end, so it is probably damaged.') : error;
  }
}

async function answer(request: Request): Promise<Reply> {
  const { hdf5Variable } = await import('./hdf5-variable.ts');
  try {
    return { value: hdf5Variable(request.path, request.name, request.fields) };
  } catch (error) {
    return { fault: (error instanceof InputError ? error : damaged()).message };
  }
}

if (workerData === THREAD_ROLE) {
  parentPort!.on('message', (request: Request) => {
    void answer(request).then((reply) => parentPort!.postMessage(reply));
  });
}
