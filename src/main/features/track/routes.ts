import { z } from 'zod';
import { frameFilter, id, name } from '../../../contracts/library.ts';
import { jobProcedure, procedure, router } from '../../api/procedures.ts';
import { checkAdaptedStages } from '../models/models.ts';
import { runRerunRequest } from '../models/rerun.ts';
import { acceptRun, listRuns, removeRun, renameRun } from './runs.ts';

const runProcedure = procedure.input(z.object({ runId: id }));

export const runs = router({
  list: procedure.query(({ ctx }) => listRuns(ctx.library)),
  track: jobProcedure('track', checkAdaptedStages),
  rerun: runProcedure.mutation(({ ctx, input }) => ({
    jobId: ctx.queue.start('track', runRerunRequest(ctx.library, input.runId)).id,
  })),
  accept: runProcedure
    .input(z.object({ filter: frameFilter.default({}) }))
    .mutation(({ ctx, input }) => acceptRun(ctx.library, input.runId, input.filter)),
  rename: runProcedure
    .input(z.object({ name }))
    .mutation(({ ctx, input }) => renameRun(ctx.library, input.runId, input.name)),
  remove: runProcedure.mutation(({ ctx, input }) => removeRun(ctx.library, input.runId)),
});
