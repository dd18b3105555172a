import { initTRPC, TRPCError, type TRPCDefaultErrorShape, type TRPCMutationProcedure } from '@trpc/server';
import { z } from 'zod';
import { frameFilter, name, id } from '../../contracts/library.ts';
import { taskRequests, type TaskInput, type TaskKind, type TaskRequest } from '../../contracts/tasks.ts';
import { InputError, oneLine } from '../../core/errors.ts';
import type { LiveService } from '../features/live/service.ts';
import type { PersonalisationService } from '../features/personalise/service.ts';
import type { JobQueue } from '../jobs/queue.ts';
import type { WorkerProcess } from '../jobs/worker-process.ts';
import { explainSqliteError } from '../store/connection.ts';
import type { Library } from '../store/library.ts';

export interface Context {
  library: Library;
  queue: JobQueue;
  /** Runs the short jobs that a person is waiting for, and never a long one. */
  interactiveWorker: WorkerProcess;
  personalisation: PersonalisationService;
  live: LiveService;
}

const trpc = initTRPC.context<Context>().create({ isDev: false });

export const router = trpc.router;

/** Every error reaches the caller as one line; the user's own faults are bad requests. */
export const procedure = trpc.procedure.use(async ({ ctx, next, type }) => {
  const result = await next();
  if (type === 'mutation') ctx.personalisation.wake();
  if (result.ok) return result;
  const cause = explainSqliteError(result.error.cause ?? result.error, ctx.library.db.name);
  const mistake = cause instanceof InputError || cause instanceof z.ZodError;
  throw new TRPCError({ code: mistake ? 'BAD_REQUEST' : result.error.code, message: oneLine(cause), cause });
});

type JobProcedure<Kind extends TaskKind> = TRPCMutationProcedure<{
  input: TaskInput<Kind>;
  output: { jobId: number };
  meta: object;
  errorShape: TRPCDefaultErrorShape;
}>;

/** Starts a job and answers at once with its id, by which `jobs.get` follows it. `check` may refuse the request first. */
export function jobProcedure<Kind extends TaskKind>(
  kind: Kind,
  check?: (library: Library, request: TaskRequest<Kind>) => Promise<void>,
): JobProcedure<Kind> {
  const schema: z.ZodType = taskRequests[kind];
  return procedure.input(schema).mutation(async ({ ctx, input }) => {
    await check?.(ctx.library, input as TaskRequest<Kind>);
    return { jobId: ctx.queue.start(kind, input as TaskInput<Kind>).id };
  }) as JobProcedure<Kind>;
}

/** These procedures take what their name says. A further `input` adds to that. */
export const frameProcedure = procedure.input(z.object({ frameId: id }));
export const datasetProcedure = procedure.input(z.object({ datasetId: id }));
export const filterProcedure = procedure.input(z.object({ filter: frameFilter }));
export const modelProcedure = procedure.input(z.object({ model: name }));
