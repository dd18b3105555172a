import { setFlagsFromString } from 'node:v8';
import type { Command, Report } from '../contracts/protocol.ts';
import { Cancelled, messageOf } from '../core/errors.ts';
import { registerSchemes } from '../core/shapes/schemes.ts';
import { asWriter } from '../files/sources.ts';
import { handlers } from './handlers.ts';
import type { JobContext } from './job-context.ts';
import { receiveCommands } from './receive-commands.ts';

const PROGRESS_INTERVAL_MS = 100;

/** V8 refuses cached code once a flag has changed, so flags wait until a job's modules and threads have loaded. */
const FLAGS_AFTER_MS = 700;

function tuneCollector(): void {
  // Node 24 otherwise collects all its garbage after every 64 MB of pictures, which costs half as much as decoding them.
  if (process.versions.v8.startsWith('13.'))
    setFlagsFromString('--external-memory-accounted-in-global-limit');
  for (const flag of process.argv.slice(2)) setFlagsFromString(flag);
}

setTimeout(tuneCollector, FLAGS_AFTER_MS).unref();

const running = new Map<number, AbortController>();
const awaitingReply = new Map<number, (value: unknown) => void>();
let requests = 0;

function report(message: Report): void {
  if (process.connected) process.send!(message, () => {});
}

function contextFor(id: number, signal: AbortSignal): JobContext<unknown, unknown> {
  const files: string[] = [];
  let last = { step: '', at: 0 };
  const ask = async (question: { type: 'pull' } | { type: 'rows'; rows: unknown[] }): Promise<unknown> => {
    if (question.type === 'pull') signal.throwIfAborted();
    const request = requests++;
    const { promise, resolve } = Promise.withResolvers<unknown>();
    awaitingReply.set(request, resolve);
    // Input from a camera may never come, so a cancel does not wait for it.
    if (question.type === 'pull') signal.addEventListener('abort', resolve);
    report({ id, request, ...question });
    const reply = await promise;
    signal.removeEventListener('abort', resolve);
    signal.throwIfAborted();
    return reply;
  };
  return {
    signal,
    progress(progress) {
      const at = performance.now();
      const routine = progress.step === last.step && progress.done !== progress.total;
      if (routine && at - last.at < PROGRESS_INTERVAL_MS) return;
      last = { step: progress.step, at };
      report({ id, type: 'progress', progress });
    },
    async reading(file, read) {
      files.push(file);
      report({ id, type: 'reading', files });
      try {
        return await read();
      } finally {
        files.splice(files.indexOf(file), 1);
        if (files.length === 0) report({ id, type: 'reading', files });
      }
    },
    async *input() {
      for (;;) {
        const batch = (await ask({ type: 'pull' })) as unknown[];
        if (batch.length === 0) return;
        yield* batch;
      }
    },
    async send(rows) {
      if (rows.length > 0) await ask({ type: 'rows', rows });
    },
  };
}

async function run({ id, name, params, schemes, sources }: Command & { type: 'start' }): Promise<void> {
  const cancellation = new AbortController();
  running.set(id, cancellation);
  try {
    registerSchemes(schemes);
    const handler = (await handlers[name]()) as (params: unknown, context: unknown) => Promise<unknown>;
    // Gathered shards give the files of an unsharded run.
    const writer = { name: name === 'gather' ? 'track' : name, sources };
    const result = await asWriter(writer, () => handler(params, contextFor(id, cancellation.signal)));
    report({ id, type: 'done', result });
  } catch (error) {
    report({
      id,
      type: 'failed',
      name: error instanceof Error ? error.name : 'Error',
      message: messageOf(error),
    });
  } finally {
    running.delete(id);
    if (process.stdin.readableEnded && running.size === 0) process.exit();
  }
}

receiveCommands(process.stdin, (command) => {
  if (command.type === 'start') void run(command);
  else if (command.type === 'cancel') running.get(command.id)?.abort(new Cancelled());
  else {
    awaitingReply.get(command.request)?.(command.value);
    awaitingReply.delete(command.request);
  }
});

// Main has ended or closed the pipe. Jobs get a moment to remove their temporary files before this process exits.
process.stdin.on('end', () => {
  if (running.size === 0) process.exit();
  for (const cancellation of running.values()) cancellation.abort(new Cancelled());
  for (const resolve of awaitingReply.values()) resolve([]);
  setTimeout(() => process.exit(), 2000);
});

// Ctrl+C reaches the whole process group; main turns it into a cancel.
process.on('SIGINT', () => {});
