import { z } from 'zod';
import { comparisonRequest, errorMetric } from '../../../contracts/comparison.ts';
import { reportTarget } from '../../../contracts/experiment.ts';
import { id } from '../../../contracts/library.ts';
import { jobProcedure, procedure, router } from '../../api/procedures.ts';
import { methodsInUse } from '../../store/measures.ts';
import { faceTable } from '../compare/face-table.ts';
import { errorAgainstYaw } from './pose/error-against-yaw.ts';
import { poseReport, summaryTables } from './pose/report.ts';
import { comparePoses, poseScoresRequest } from './pose/scores.ts';

export const measures = router({
  estimate: jobProcedure('measure'),
  export: jobProcedure('measureExport'),
  inUse: procedure
    .input(z.object({ datasetIds: z.array(id).optional() }))
    .query(({ ctx, input }) => methodsInUse(ctx.library, input.datasetIds)),
});

export const poses = router({
  scores: procedure.input(poseScoresRequest).query(async ({ ctx, input }) => {
    const comparison = await comparePoses(ctx.library, input);
    return { ...comparison, summaries: summaryTables(comparison) };
  }),
  exportScores: procedure
    .input(poseScoresRequest.extend(reportTarget.shape))
    .mutation(async ({ ctx, input: { out, overwrite, ...request } }) => {
      const report = poseReport(await comparePoses(ctx.library, request));
      return ctx.interactiveWorker.run('report', { report, out, overwrite });
    }),
  errorAgainstYaw: procedure
    .input(comparisonRequest.safeExtend({ metric: errorMetric }))
    .query(async ({ ctx: { library }, input, signal }) =>
      errorAgainstYaw(library, await faceTable(library, input, signal), input.metric),
    ),
});
