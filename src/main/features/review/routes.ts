import { z } from 'zod';
import { faceJson, id, name, page } from '../../../contracts/library.ts';
import { jobProcedure, procedure, router, frameProcedure } from '../../api/procedures.ts';
import { estimateFitQuality } from './review.ts';
import {
  adjacentSuspect,
  countOpenSuspects,
  countSuspects,
  dismissSuspect,
  listSuspects,
  suspectsOfFrame,
} from './suspects.ts';

export const review = router({
  audit: jobProcedure('audit'),
  counts: procedure.query(({ ctx }) => countSuspects(ctx.library)),
  waiting: procedure
    .input(z.object({ most: z.int().min(1) }))
    .query(({ ctx, input }) => countOpenSuspects(ctx.library, input.most)),
  suspects: procedure
    .input(page.extend({ state: z.enum(['open', 'dismissed']).default('open') }))
    .query(({ ctx, input }) => listSuspects(ctx.library, input.state, input)),
  ofFrame: frameProcedure.query(({ ctx, input }) => suspectsOfFrame(ctx.library, input.frameId)),
  beside: procedure
    .input(z.object({ frameId: id, by: z.literal([-1, 1]) }))
    .query(({ ctx, input }) => adjacentSuspect(ctx.library, input.frameId, input.by)),
  dismiss: procedure
    .input(z.object({ suspectId: id, dismissed: z.boolean().default(true) }))
    .mutation(({ ctx, input }) => dismissSuspect(ctx.library, input.suspectId, input.dismissed)),
  nextFrames: jobProcedure('nextFrames'),
  fitQuality: procedure
    .input(z.object({ frameId: id, model: name, face: faceJson }))
    .query(({ ctx, input, signal }) => estimateFitQuality(ctx.library, ctx.interactiveWorker, input, signal)),
});
