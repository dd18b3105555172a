import { z } from 'zod';
import { taskRequests } from '../../../contracts/tasks.ts';
import { frameFilter, id, name, page } from '../../../contracts/library.ts';
import { backUp, listBackups, removeBackup } from '../backup/backups.ts';
import { listConflicts, resolveConflict } from '../merge/conflicts.ts';
import { listDuplicates } from '../duplicates/duplicates.ts';
import { restoreBackup } from '../backup/restore.ts';
import { listSavedFilters, removeSavedFilter, saveFilter } from './saved-filters.ts';
import { procedure, router } from '../../api/procedures.ts';

export const library = router({
  /** Cheap enough to poll: `revision` rises whenever any process changes the library. */
  info: procedure.query(({ ctx: { library } }) => ({
    dir: library.dir,
    author: library.author,
    revision: library.revision,
  })),
  merge: procedure
    .input(taskRequests.merge)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('merge', input).id })),
});

export const filters = router({
  list: procedure.query(({ ctx }) => listSavedFilters(ctx.library)),
  save: procedure
    .input(z.object({ name, filter: frameFilter, overwrite: z.boolean().default(false) }))
    .mutation(({ ctx, input }) => saveFilter(ctx.library, input.name, input.filter, input)),
  remove: procedure
    .input(z.object({ name }))
    .mutation(({ ctx, input }) => removeSavedFilter(ctx.library, input.name)),
});

export const duplicates = router({
  find: procedure
    .input(taskRequests.duplicates)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('duplicates', input).id })),
  list: procedure.input(page).query(({ ctx, input }) => listDuplicates(ctx.library, input)),
});

export const conflicts = router({
  list: procedure.input(page).query(({ ctx, input }) => listConflicts(ctx.library, input)),
  resolve: procedure
    .input(z.object({ conflictId: id, keep: z.enum(['ours', 'theirs']) }))
    .mutation(({ ctx, input }) => resolveConflict(ctx.library, input.conflictId, input.keep)),
});

export const backups = router({
  list: procedure.query(({ ctx }) => listBackups(ctx.library.dir)),
  create: procedure.mutation(({ ctx }) => backUp(ctx.library.dir, 'manual')),
  restore: procedure
    .input(z.object({ name, withRemoved: z.boolean().default(false) }))
    .mutation(({ ctx, input }) => restoreBackup(ctx.library.dir, input.name, input)),
  remove: procedure
    .input(z.object({ name }))
    .mutation(({ ctx, input }) => removeBackup(ctx.library.dir, input.name)),
});
