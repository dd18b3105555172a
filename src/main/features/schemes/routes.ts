import { z } from 'zod';
import { frameFilter } from '../../../contracts/library.ts';
import { schemeContent } from '../../../core/shapes/custom-scheme.ts';
import { procedure, router } from '../../api/procedures.ts';
import { convertLabels, labelledShapes } from './scheme-labels.ts';
import { listSchemes, resolveSchemeConflict, retireScheme, saveScheme } from './schemes.ts';

export const schemes = router({
  list: procedure.query(({ ctx }) => listSchemes(ctx.library)),
  save: procedure
    .input(z.object({ content: schemeContent, family: z.string().optional() }))
    .mutation(({ ctx, input }) => saveScheme(ctx.library, input.content, input.family)),
  retire: procedure
    .input(z.object({ family: z.string() }))
    .mutation(({ ctx, input }) => retireScheme(ctx.library, input.family)),
  resolve: procedure
    .input(z.object({ conflictId: z.string(), keep: z.enum(['ours', 'theirs']) }))
    .mutation(({ ctx, input }) => resolveSchemeConflict(ctx.library, input.conflictId, input.keep)),
  shapes: procedure.query(({ ctx }) => labelledShapes(ctx.library)),
  convert: procedure
    .input(z.object({ scheme: z.string(), filter: frameFilter }))
    .mutation(({ ctx, input }) => convertLabels(ctx.library, input.scheme, input.filter)),
});
