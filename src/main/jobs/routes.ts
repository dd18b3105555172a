import { z } from 'zod';
import { id } from '../../contracts/library.ts';
import { procedure, router } from '../api/procedures.ts';

const job = z.object({ jobId: id });

export const jobs = router({
  list: procedure.query(({ ctx }) => ctx.queue.list()),
  get: procedure.input(job).query(({ ctx, input }) => ctx.queue.get(input.jobId)),
  cancel: procedure.input(job).mutation(({ ctx, input }) => ctx.queue.cancel(input.jobId)),
  resume: procedure.input(job).mutation(({ ctx, input }) => ({ jobId: ctx.queue.resume(input.jobId).id })),
  clear: procedure.mutation(({ ctx }) => ctx.queue.clear()),
});
