import { z } from 'zod';
import { id } from '../../../contracts/library.ts';
import { procedure } from '../../api/procedures.ts';
import { previewRemoval, removeDataset, removeSubject } from './removal.ts';

const subjectRemoval = z.object({ subjectId: id, keepBackups: z.boolean().default(false) });

export const removeRoutes = {
  datasets: {
    remove: procedure
      .input(z.object({ datasetId: id }))
      .mutation(({ ctx, input }) => removeDataset(ctx.library, input.datasetId)),
  },
  subjects: {
    previewRemoval: procedure
      .input(subjectRemoval)
      .query(({ ctx, input }) => previewRemoval(ctx.library, input.subjectId, input)),
    remove: procedure
      .input(subjectRemoval)
      .mutation(({ ctx, input }) => removeSubject(ctx.library, input.subjectId, input)),
  },
};
