import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { availableParallelism, constants, getPriority, setPriority } from 'node:os';
import type { Writable } from 'node:stream';
import { serialize } from 'node:v8';
import type { Progress } from '../../contracts/job.ts';
import type { Command, JobName, Jobs, Report } from '../../contracts/protocol.ts';
import { deferred, type Deferred } from '../../core/deferred.ts';
import { Cancelled, InputError } from '../../core/errors.ts';
import { customSchemes } from '../../core/shapes/schemes.ts';
import { inputsOf, librarySources } from '../../files/sources.ts';
import { nodeRuntime, workerScript } from '../installation.ts';

const { PRIORITY_BELOW_NORMAL } = constants.priority;

/** A decoder that says nothing for this long has hung. */
const HANG_MS = 120_000;

interface WorkerFlags {
  node?: string[];
  /** V8's flags that the worker sets once it is under way. */
  later?: string[];
  env?: NodeJS.ProcessEnv;
}

/**
 * These jobs keep little, but make garbage so fast that V8 would go on setting memory aside for it. A heap that may
 * not double is collected so often that large photos take a third longer.
 */
const TRACKING_HEAP = {
  node: ['--max-semi-space-size=16'],
  later: ['--heap-growing-percent=100'],
  // glibc would otherwise return each large picture's memory to the system, and fault it in again for the next.
  env: { MALLOC_MMAP_THRESHOLD_: String(32 << 20), MALLOC_TRIM_THRESHOLD_: String(128 << 20) },
};
const HEAP_FLAGS: Partial<Record<JobName, WorkerFlags>> = {
  scan: { node: ['--max-semi-space-size=8'] },
  track: TRACKING_HEAP,
  trackAsText: TRACKING_HEAP,
};
/** How long a cancelled job may take to stop before its process is ended. */
const CANCEL_GRACE_MS = 10_000;

export interface JobHooks<Row, Input> {
  /** Pulled one batch at a time, as the job needs them. No batch may be empty. */
  input?: Iterable<Input[]> | AsyncIterable<Input[]>;
  /** The job waits for this, so rows never pile up. If it throws, the job fails with that error. */
  onRows?: (rows: Row[]) => void | Promise<void>;
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
  /** If the job starts the process, that runs at a low priority. */
  background?: boolean;
  /** A process for `runJob` to use and leave running, in place of one of its own. */
  worker?: WorkerProcess;
}

export type HooksOf<Name extends JobName> = JobHooks<Jobs[Name]['row'], Jobs[Name]['input']>;

export class WorkerCrash extends Error {
  override name = 'WorkerCrash';
  /** What was being decoded; one of them is the likely cause. */
  readonly files: string[];

  constructor(cause: string, files: string[]) {
    super(`The worker ${cause}${files.length ? ` while reading ${files.join(', ')}` : ''}.`);
    this.files = files;
  }
}

interface RunningJob {
  hooks: JobHooks<unknown, unknown>;
  input: AsyncIterator<unknown[]>;
  outcome: Deferred<unknown>;
  files: string[];
  pulling?: boolean;
  /** Why main stopped the job, if it did. */
  stopped?: unknown;
  watchdog?: NodeJS.Timeout;
}

/** A child process that runs jobs. It starts on first use, and again after a crash. */
export class WorkerProcess {
  private child: ChildProcess | undefined;
  private readonly jobs = new Map<number, RunningJob>();
  private readonly flags: WorkerFlags;
  private readonly hangMs: number;
  private readonly threads: number | undefined;
  /** The lab's own schemes that the child has been sent. */
  private readonly sentSchemes = new Set<string>();
  private nextId = 0;
  private closed = false;

  constructor(flags: WorkerFlags = {}, hangMs = HANG_MS, threads?: number) {
    this.threads = threads;
    this.hangMs = hangMs;
    this.flags = flags;
  }

  get pid(): number | undefined {
    return this.child?.pid;
  }

  async run<Name extends JobName>(
    name: Name,
    params: Jobs[Name]['params'],
    hooks: HooksOf<Name> = {},
  ): Promise<Jobs[Name]['result']> {
    if (this.closed || hooks.signal?.aborted) throw new Cancelled();
    const sources = 'out' in params || 'overlay' in params ? [...librarySources(), ...inputsOf(params)] : [];
    const id = this.nextId++;
    const job: RunningJob = {
      hooks: hooks as JobHooks<unknown, unknown>,
      input: (async function* () {
        yield* hooks.input ?? [];
      })(),
      outcome: deferred(),
      files: [],
    };
    const cancel = (): void => this.stop(id, job, new Cancelled());
    this.jobs.set(id, job);
    hooks.signal?.addEventListener('abort', cancel);
    this.child ??= this.start(hooks.background);
    const schemes = customSchemes().filter((scheme) => !this.sentSchemes.has(scheme.id));
    for (const scheme of schemes) this.sentSchemes.add(scheme.id);
    this.command({ id, type: 'start', name, params, schemes, sources });
    try {
      return (await job.outcome.promise) as Jobs[Name]['result'];
    } finally {
      clearTimeout(job.watchdog);
      this.jobs.delete(id);
      hooks.signal?.removeEventListener('abort', cancel);
      // A source that is waiting for its next batch ends only when that comes, which may be never.
      const ending = job.input.return?.();
      if (job.pulling) ending?.catch(() => {});
      else await ending;
    }
  }

  /** Cancels what is running and whatever is asked later; the process then exits by itself. */
  close(): void {
    this.closed = true;
    for (const job of this.jobs.values()) job.outcome.reject(new Cancelled());
    this.child?.stdin!.end();
    this.child = undefined;
  }

  /** Is like `close`, and waits until the process has gone. */
  async end(): Promise<void> {
    const { child } = this;
    this.keepsAlive(true);
    this.close();
    if (child?.pid && child.exitCode === null && child.signalCode === null) await once(child, 'exit');
  }

  /** Says whether the running process keeps this one from ending. It does when it starts. */
  keepsAlive(keeps: boolean): void {
    const { child } = this;
    for (const handle of [child, child?.channel, child?.stdin as Socket, child?.stderr as Socket])
      handle?.[keeps ? 'ref' : 'unref']();
  }

  private start(background = false): ChildProcess {
    this.sentSchemes.clear();
    const conditions = process.execArgv.filter((flag) => flag === '--conditions=lineament-source');
    const { node = [], later = [], env } = this.flags;
    const child = spawn(nodeRuntime(), [...conditions, ...node, workerScript(), ...later], {
      env: {
        ...env,
        ...process.env,
        // The decoders run on this pool, which has four threads by default.
        UV_THREADPOOL_SIZE: String(Math.max(4, this.threads ?? availableParallelism())),
        ...(this.threads && { LINEAMENT_THREADS: String(this.threads) }),
      },
      serialization: 'advanced',
      // On Windows, a worker that inherited any of these would get a console window.
      stdio: ['overlapped', 'ignore', 'pipe', 'ipc'],
      windowsHide: true,
    });
    child.stderr!.on('data', (text: Buffer) => process.stderr.write(text));
    // A write to a dying process fails; its `close` event tells the jobs.
    child.stdin!.on('error', () => {});
    // On Linux each thread has its own priority, so this must come before the worker starts any.
    if (background && child.pid && getPriority() < PRIORITY_BELOW_NORMAL)
      setPriority(child.pid, PRIORITY_BELOW_NORMAL);
    const died = (cause: string): void => {
      if (this.child === child) this.abandon(cause);
    };
    child.on('message', (report: Report) => this.receive(report));
    child.on('error', (error) => died(`failed (${error.message})`));
    child.on('close', (code, signal) => died(`crashed (${signal ?? `exit code ${code}`})`));
    return child;
  }

  private abandon(cause: string): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
    for (const job of this.jobs.values())
      job.outcome.reject(job.stopped ?? new WorkerCrash(cause, job.files));
  }

  private command(command: Command): void {
    if (this.child) sendCommand(this.child.stdin!, command);
  }

  private stop(id: number, job: RunningJob, reason: unknown): void {
    if (job.stopped || !this.jobs.has(id)) return;
    job.stopped = reason;
    this.command({ id, type: 'cancel' });
    clearTimeout(job.watchdog);
    job.watchdog = setTimeout(() => this.abandon('stopped answering'), CANCEL_GRACE_MS);
  }

  private receive(report: Report): void {
    const job = this.jobs.get(report.id);
    if (!job) return;
    if (report.type === 'reading') job.files = report.files;
    if (!job.stopped) {
      clearTimeout(job.watchdog);
      if (job.files.length) job.watchdog = setTimeout(() => this.abandon('hung'), this.hangMs);
    }
    if (report.type === 'progress') job.hooks.onProgress?.(report.progress);
    else if (report.type === 'pull' || report.type === 'rows') void this.answer(job, report);
    else if (report.type === 'done') job.outcome.resolve(report.result);
    else if (report.type === 'failed') {
      job.outcome.reject(
        job.stopped ?? new (report.name === 'InputError' ? InputError : Error)(report.message),
      );
    }
  }

  private async answer(job: RunningJob, report: Report & { type: 'pull' | 'rows' }): Promise<void> {
    let value: unknown[] = [];
    try {
      if (report.type === 'rows') await job.hooks.onRows?.(report.rows);
      else {
        job.pulling = true;
        value = (await job.input.next().finally(() => (job.pulling = false))).value ?? [];
      }
    } catch (error) {
      this.stop(report.id, job, error);
    }
    this.command({ id: report.id, type: 'reply', request: report.request, value });
  }
}

/** Runs one long job in a process of its own, which gives all its memory back when the job ends. */
export async function runJob<Name extends JobName>(
  name: Name,
  params: Jobs[Name]['params'],
  hooks?: HooksOf<Name>,
): Promise<Jobs[Name]['result']> {
  if (hooks?.worker) return hooks.worker.run(name, params, hooks);
  const worker = new WorkerProcess(HEAP_FLAGS[name]);
  try {
    return await worker.run(name, params, hooks);
  } finally {
    worker.close();
  }
}

const ELECTRON_FORMAT = 16;
const NODE_FORMAT = 15;

/**
 * Writes a command, prefixed by its length. Node's own channel is not used, because Electron's V8 marks what it
 * serialises with a version that the worker's older V8 refuses. Below 4 GB the two formats are otherwise the same.
 */
export function sendCommand(pipe: Writable, command: Command): void {
  const bytes = serialize(command);
  if (bytes[1] === ELECTRON_FORMAT) bytes[1] = NODE_FORMAT;
  const length = Buffer.alloc(4);
  length.writeUInt32BE(bytes.length);
  pipe.cork();
  pipe.write(length);
  pipe.write(bytes);
  pipe.uncork();
}
