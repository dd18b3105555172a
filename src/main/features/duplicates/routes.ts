import { page } from '../../../contracts/library.ts';
import { jobProcedure, procedure, router } from '../../api/procedures.ts';
import { listDuplicates } from './duplicates.ts';

export const duplicates = router({
  find: jobProcedure('duplicates'),
  list: procedure.input(page).query(({ ctx, input }) => listDuplicates(ctx.library, input)),
});
