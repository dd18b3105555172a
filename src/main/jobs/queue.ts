import type { Progress } from '../../contracts/job.ts';
import type { StageReport } from '../../contracts/models.ts';
import { taskRequests, type TaskInput, type TaskKind, type TaskRequest } from '../../contracts/tasks.ts';
import { Cancelled, InputError, messageOf } from '../../core/errors.ts';
import { requireFound, type Library } from '../store/library.ts';
import { retryPastCrashingFiles } from './crashing-files.ts';
import { ACTIVE, isLeased, liveJobs, removeLeaseFile, takeLease } from './lease.ts';
import type { TaskContext } from './task-context.ts';
import { tasks, withStableModelRefs, type Task, type TaskResult } from './tasks.ts';

/** A job stores its progress this often, and checks whether another process has cancelled it. */
const SYNC_MS = 1000;

export type JobState = 'queued' | 'running' | 'done' | 'failed' | 'cancelled' | 'interrupted';

export interface JobProgress extends Progress {
  /** Training's error after each stage so far. */
  stages: StageReport[];
  /** The time until the end of this step. It is absent while it is not known. */
  msLeft?: number;
}

interface JobBase {
  id: number;
  title: string;
  state: JobState;
  progress: JobProgress | null;
  error: string | null;
  createdAt: number;
  startedAt: number | null;
  endedAt: number | null;
}

export type JobRecord = {
  [Kind in TaskKind]: JobBase & { kind: Kind; request: TaskRequest<Kind>; result: TaskResult<Kind> | null };
}[TaskKind];

type JobRow = Omit<JobBase, 'progress'> & { kind: TaskKind; request: string } & Record<
    'progress' | 'result',
    string | null
  >;

export interface StartedJob<Result> {
  id: number;
  /** Rejects if the job fails or is cancelled, which its record also says. */
  outcome: Promise<Result>;
}

export type ProgressListener = (progress: JobProgress) => void;

interface LiveJob {
  cancellation: AbortController;
  progress: JobProgress | null;
  ended?: Promise<unknown>;
}

const JOBS = `SELECT id, kind, title, request, state, progress, result, error, created_at AS createdAt,
  started_at AS startedAt, ended_at AS endedAt FROM jobs`;

/** Runs this process's long jobs, and shows those of every process that shares the library. */
export class JobQueue {
  private readonly library: Library;
  private readonly live = new Map<number, LiveJob>();
  private readonly queues = {
    disk: Promise.resolve(),
    cpu: Promise.resolve(),
    interactive: Promise.resolve(),
  };
  private readonly background: boolean;
  private closing = false;

  constructor(library: Library, { background = false } = {}) {
    this.background = background;
    this.library = library;
  }

  start<Kind extends TaskKind>(
    kind: Kind,
    input: TaskInput<Kind>,
    listener?: ProgressListener,
  ): StartedJob<TaskResult<Kind>> {
    const { library } = this;
    const request = withStableModelRefs(library, taskRequests[kind].parse(input));
    const task = tasks[kind] as Task<unknown, TaskResult<Kind>>;
    return this.enqueue(task, request, listener, () => {
      task.check?.(request, library);
      return library.insert(
        `INSERT INTO jobs (kind, title, request, state, created_at) VALUES (?, ?, ?, 'queued', ?)`,
        [kind, task.title(request, library), JSON.stringify(request), Date.now()],
      );
    });
  }

  /** Resumes a job that did not finish, keeping what it had stored. */
  resume(id: number, listener?: ProgressListener): StartedJob<unknown> {
    const { kind, request } = this.get(id);
    return this.enqueue(tasks[kind] as Task<unknown, unknown>, request, listener, () => {
      const { state } = this.get(id);
      if (['queued', 'running', 'done'].includes(state))
        throw new InputError(`Job ${id} is ${state}, so it cannot be resumed.`);
      this.library.run(
        `UPDATE jobs SET state = 'queued', cancel_asked = 0, progress = NULL, error = NULL, ended_at = NULL WHERE id = ?`,
        id,
      );
      return id;
    });
  }

  cancel(id: number): void {
    const own = this.live.get(id);
    if (own) own.cancellation.abort(new Cancelled());
    else this.library.run(`UPDATE jobs SET cancel_asked = 1 WHERE id = ? AND ${ACTIVE}`, this.get(id).id);
  }

  get(id: number): JobRecord {
    return this.recordOf(requireFound(this.library.row<JobRow>(`${JOBS} WHERE id = ?`, id), `job ${id}`));
  }

  /** Newest first. */
  list(limit = 50): JobRecord[] {
    return this.library
      .rows<JobRow>(
        `${JOBS} WHERE ${ACTIVE} OR id IN (SELECT id FROM jobs ORDER BY id DESC LIMIT ?) ORDER BY id DESC`,
        limit,
      )
      .map((row) => this.recordOf(row));
  }

  /** Forgets the jobs that have ended. */
  clear(): void {
    const { library } = this;
    library.write(() => {
      const kept = JSON.stringify(liveJobs(library));
      const ended = library.values(
        'DELETE FROM jobs WHERE id NOT IN (SELECT value FROM json_each(?)) RETURNING id',
        kept,
      );
      for (const id of ended) removeLeaseFile(library.workDir, id);
    });
  }

  /** Stops this process's jobs, leaving them interrupted. */
  async close(): Promise<void> {
    this.closing = true;
    for (const job of this.live.values()) job.cancellation.abort(new Cancelled());
    await Promise.all([...this.live.values()].map(async (job) => job.ended));
  }

  /** A job whose process died needs no repair, because its free lease shows that it was interrupted. */
  private recordOf(row: JobRow): JobRecord {
    const active = row.state === 'queued' || row.state === 'running';
    if (active && !this.live.has(row.id) && !isLeased(this.library.workDir, row.id)) {
      // It may have ended properly since the row was read.
      row = this.library.row<JobRow>(`${JOBS} WHERE id = ? AND NOT ${ACTIVE}`, row.id) ?? {
        ...row,
        state: 'interrupted',
      };
    }
    const [request, result, progress] = [row.request, row.result, row.progress].map((json): unknown =>
      JSON.parse(json ?? 'null'),
    );
    return { ...row, request, result, progress: this.live.get(row.id)?.progress ?? progress } as JobRecord;
  }

  private enqueue<Result>(
    task: Task<unknown, Result>,
    request: unknown,
    listener: ProgressListener | undefined,
    claim: () => number,
  ): StartedJob<Result> {
    const { library } = this;
    let release = (): void => {};
    let id: number;
    try {
      id = library.write(() => {
        const claimed = claim();
        release = takeLease(library.workDir, claimed);
        return claimed;
      });
    } catch (error) {
      release();
      throw error;
    }
    const job: LiveJob = { cancellation: new AbortController(), progress: null };
    const sync = setInterval(() => this.sync(id, job), SYNC_MS);
    const turn = this.queues[task.queue];
    this.live.set(id, job);
    const outcome = this.execute(id, job, turn, task, request, listener).finally(() => {
      clearInterval(sync);
      release();
      this.live.delete(id);
    });
    job.ended = outcome.then(() => removeLeaseFile(library.workDir, id)).catch(() => {});
    this.queues[task.queue] = Promise.all([turn, job.ended]).then(() => {});
    return { id, outcome };
  }

  private async execute<Result>(
    id: number,
    job: LiveJob,
    turn: Promise<void>,
    task: Task<unknown, Result>,
    request: unknown,
    listener?: ProgressListener,
  ): Promise<Result> {
    const { library } = this;
    const { signal } = job.cancellation;
    const timeLeft = stepTimer();
    const report = (update: Partial<JobProgress>): void => {
      job.progress = { step: '', done: 0, stages: [], ...job.progress, ...update };
      listener?.(job.progress);
    };
    const end = (state: JobState, result: unknown, error: string | null): unknown =>
      library.change(
        'UPDATE jobs SET state = ?, result = ?, error = ?, progress = ?, ended_at = ? WHERE id = ?',
        [state, JSON.stringify(result), error, JSON.stringify(job.progress), Date.now(), id],
      );
    try {
      await Promise.race([turn, new Promise((resolve) => signal.addEventListener('abort', resolve))]);
      signal.throwIfAborted();
      library.change(`UPDATE jobs SET state = 'running', started_at = ? WHERE id = ?`, Date.now(), id);
      const context: TaskContext = {
        jobId: id,
        // A person is waiting for an interactive job, so it keeps its normal priority.
        background: this.background && task.queue !== 'interactive',
        signal,
        onProgress: (progress) =>
          report({ total: undefined, ...progress, msLeft: timeLeft(progress, performance.now()) }),
        onStages: (stages) => report({ stages: [...(job.progress?.stages ?? []), ...stages] }),
      };
      const result = await retryPastCrashingFiles(library, context, () =>
        task.run(library, request, context),
      );
      end('done', result, null);
      return result;
    } catch (error) {
      // If the disk is too full to record this, the job shows as interrupted.
      ignoreErrors(() =>
        signal.aborted
          ? end(this.closing ? 'interrupted' : 'cancelled', null, null)
          : end('failed', null, messageOf(error)),
      );
      throw error;
    }
  }

  private sync(id: number, job: LiveJob): void {
    ignoreErrors(() => {
      const { library } = this;
      const progress = JSON.stringify(job.progress);
      const stored = library.row<{ progress: string | null; cancel_asked: number }>(
        'SELECT progress, cancel_asked FROM jobs WHERE id = ?',
        id,
      )!;
      if (stored.cancel_asked) this.cancel(id);
      else if (job.progress && progress !== stored.progress)
        library.run('UPDATE jobs SET progress = ? WHERE id = ?', progress, id);
    });
  }
}

/** A failure of bookkeeping must not hide the outcome of the job itself. */
function ignoreErrors(write: () => unknown): void {
  try {
    write();
  } catch {
    return;
  }
}

/** A rate that is measured over less time than this is too noisy to show. */
const SETTLING_MS = 1000;

/** Gives a function that tells, from each report of progress, the time left in its step at the pace so far. */
export function stepTimer(): (progress: Progress, now: number) => number | undefined {
  let first: (Progress & { at: number }) | undefined;
  return (progress, now) => {
    const { step, done, total } = progress;
    if (first?.step !== step || first.total !== total || done < first.done) first = { ...progress, at: now };
    const elapsed = now - first.at;
    if (total === undefined || elapsed < SETTLING_MS || done === first.done) return undefined;
    return Math.round((elapsed * Math.max(0, total - done)) / (done - first.done));
  };
}
