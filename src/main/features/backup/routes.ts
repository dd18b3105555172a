import { z } from 'zod';
import { name } from '../../../contracts/library.ts';
import { procedure, router } from '../../api/procedures.ts';
import { backUp, listBackups, removeBackup } from './backups.ts';
import { restoreBackup } from './restore.ts';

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
