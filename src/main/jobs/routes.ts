import { z } from 'zod';
import { id } from '../../contracts/library.ts';
import { procedure, router } from '../api/procedures.ts';

const oneJob = procedure.input(z.object({ jobId: id }));

export const jobs = router({
  list: procedure.query(({ ctx }) => ctx.queue.list()),
  get: oneJob.query(({ ctx, input }) => ctx.queue.get(input.jobId)),
  cancel: oneJob.mutation(({ ctx, input }) => ctx.queue.cancel(input.jobId)),
  resume: oneJob.mutation(({ ctx, input }) => ({ jobId: ctx.queue.resume(input.jobId).id })),
  clear: procedure.mutation(({ ctx }) => ctx.queue.clear()),
});
