import type { Progress } from '../../contracts/job.ts';
import type { JobName, Jobs } from '../../contracts/protocol.ts';
import { Cancelled } from '../../core/errors.ts';
import { runJob, type HooksOf } from '../jobs/worker-process.ts';
import { printable } from './output.ts';

/** A terminal's progress line is redrawn often. A log gets a new line each time, so it is written to seldom. */
const REDRAW_MS = 100;
const LOG_MS = 5000;
const QUIET_MS = 2000;

/** What a job's hooks need from the command line. */
export interface ProgressHooks {
  /** Aborted by Ctrl+C. */
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** Writes a line that stays. */
  note: (line: string) => void;
}

/** Runs `work` with its progress on stderr, and with Ctrl+C cancelling it. */
export async function withProgress<Result>(work: (watch: ProgressHooks) => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort(new Cancelled());
  const erase = (): unknown => stderr.isTTY && stderr.write('\r\x1b[K');
  const note = (line: string): void => {
    erase();
    stderr.write(`${printable(line)}\n`);
  };
  const started = performance.now();
  let last = { step: '', at: 0 };
  const onProgress = ({ step, done, total }: Progress): void => {
    const at = performance.now();
    // Input that is refused at once should leave its one line of error in a log, and nothing else.
    if (!stderr.isTTY && at - started < QUIET_MS) return;
    if (step === last.step && at - last.at < (stderr.isTTY ? REDRAW_MS : LOG_MS)) return;
    last = { step, at };
    const line = total ? `${step}: ${done} of ${total}` : done ? `${step}: ${done}` : step;
    if (!stderr.isTTY) return note(line);
    erase();
    stderr.write(printable(line).slice(0, stderr.columns - 1 || undefined));
  };
  // The handlers stay after the work ends, because one Ctrl+C can arrive twice and the second must not cut the clean-up
  // short.
  process.on('SIGINT', cancel).on('SIGTERM', cancel).on('SIGHUP', cancel);
  try {
    return await work({ signal: cancellation.signal, onProgress, note });
  } finally {
    erase();
  }
}

export function runJobWithProgress<Name extends JobName>(
  name: Name,
  params: Jobs[Name]['params'],
  hooks?: HooksOf<Name>,
): Promise<Jobs[Name]['result']> {
  return withProgress((watch) => runJob(name, params, { ...watch, ...hooks }));
}
