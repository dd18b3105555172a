import { initTRPC, TRPCError } from '@trpc/server';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import type { PersonalisationService } from '../features/personalise/service.ts';
import type { JobQueue } from '../jobs/queue.ts';
import type { WorkerProcess } from '../jobs/worker-process.ts';
import { explained } from '../store/connection.ts';
import type { Library } from '../store/library.ts';
import type { LiveService } from '../features/live/service.ts';
import { oneLine } from '../one-line.ts';

export interface Context {
  library: Library;
  queue: JobQueue;
  /** For what a person is waiting on; it never runs a long job. */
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
  const cause = explained(result.error.cause ?? result.error, ctx.library.db.name);
  const mistake = cause instanceof InputError || cause instanceof z.ZodError;
  throw new TRPCError({ code: mistake ? 'BAD_REQUEST' : result.error.code, message: oneLine(cause), cause });
});
