import { z } from 'zod';
import { reportTarget } from '../../../contracts/experiment.ts';
import { id } from '../../../contracts/library.ts';
import { experimentReport } from '../../../core/experiment/experiment-report.ts';
import { jobProcedure, procedure, router } from '../../api/procedures.ts';
import { checkExperiment, experimentById, listExperiments, removeExperiment } from './service.ts';

const experimentProcedure = procedure.input(z.object({ experimentId: id }));

export const experiments = router({
  list: procedure.query(({ ctx }) => listExperiments(ctx.library)),
  report: experimentProcedure.query(({ ctx, input }) =>
    experimentReport(experimentById(ctx.library, input.experimentId)),
  ),
  run: jobProcedure('experiment', checkExperiment),
  export: experimentProcedure.input(reportTarget).mutation(({ ctx, input: { experimentId, ...target } }) => {
    const report = experimentReport(experimentById(ctx.library, experimentId));
    return ctx.interactiveWorker.run('report', { report, ...target });
  }),
  remove: experimentProcedure.mutation(({ ctx, input }) => removeExperiment(ctx.library, input.experimentId)),
});
