import { z } from 'zod';
import { experimentRequest } from '../../../contracts/experiment.ts';
import { id, path } from '../../../contracts/library.ts';
import { experimentReport } from '../../../core/experiment/experiment-report.ts';
import { checkExperiment, experimentById, listExperiments, removeExperiment } from './service.ts';
import { procedure, router } from '../../api/procedures.ts';

const one = z.object({ experimentId: id });

export const experiments = router({
  list: procedure.query(({ ctx }) => listExperiments(ctx.library)),
  report: procedure
    .input(one)
    .query(({ ctx, input }) => experimentReport(experimentById(ctx.library, input.experimentId))),
  run: procedure.input(experimentRequest).mutation(async ({ ctx, input }) => {
    await checkExperiment(ctx.library, input);
    return { jobId: ctx.queue.start('experiment', input).id };
  }),
  export: procedure
    .input(one.extend({ out: path, overwrite: z.boolean().default(false) }))
    .mutation(({ ctx, input: { experimentId, out, overwrite } }) => {
      const report = experimentReport(experimentById(ctx.library, experimentId));
      return ctx.interactiveWorker.run('report', { report, out, overwrite });
    }),
  remove: procedure
    .input(one)
    .mutation(({ ctx, input }) => removeExperiment(ctx.library, input.experimentId)),
});
