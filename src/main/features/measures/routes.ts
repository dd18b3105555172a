import { z } from 'zod';
import { comparisonRequest, errorMetric } from '../../../contracts/comparison.ts';
import { path } from '../../../contracts/library.ts';
import { poseExportRequest, poseRequest, poseScoresRequest } from '../../../contracts/pose-tasks.ts';
import { faceTable } from '../compare/face-table.ts';
import { errorAgainstYaw } from './pose/error-against-yaw.ts';
import { poseReport, summaryTables } from './pose/report.ts';
import { comparePoses } from './pose/scores.ts';
import { posedDatasets } from '../../store/measures.ts';
import { procedure, router } from '../../api/procedures.ts';

export const poses = router({
  estimate: procedure
    .input(poseRequest)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('pose', input).id })),
  export: procedure
    .input(poseExportRequest)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('poseExport', input).id })),
  datasets: procedure.query(({ ctx }) => posedDatasets(ctx.library)),
  scores: procedure.input(poseScoresRequest).query(async ({ ctx, input }) => {
    const comparison = await comparePoses(ctx.library, input);
    return { ...comparison, summaries: summaryTables(comparison) };
  }),
  exportScores: procedure
    .input(poseScoresRequest.extend({ out: path, overwrite: z.boolean().default(false) }))
    .mutation(async ({ ctx, input: { out, overwrite, ...request } }) =>
      ctx.interactiveWorker.run('report', {
        report: poseReport(await comparePoses(ctx.library, request)),
        out,
        overwrite,
      }),
    ),
  errorAgainstYaw: procedure
    .input(comparisonRequest.safeExtend({ metric: errorMetric }))
    .query(async ({ ctx: { library }, input, signal }) =>
      errorAgainstYaw(library, await faceTable(library, input, signal), input.metric),
    ),
});
