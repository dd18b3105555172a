import { z } from 'zod';
import { id, page } from '../../../contracts/library.ts';
import { procedure, router } from '../../api/procedures.ts';
import { listConflicts, resolveConflict } from './conflicts.ts';

export const conflicts = router({
  list: procedure.input(page).query(({ ctx, input }) => listConflicts(ctx.library, input)),
  resolve: procedure
    .input(z.object({ conflictId: id, keep: z.enum(['ours', 'theirs']) }))
    .mutation(({ ctx, input }) => resolveConflict(ctx.library, input.conflictId, input.keep)),
});
