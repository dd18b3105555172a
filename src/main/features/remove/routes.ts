import { z } from 'zod';
import { id } from '../../../contracts/library.ts';
import { procedure, datasetProcedure } from '../../api/procedures.ts';
import { previewRemoval, removeDataset, removeSubject } from './removal.ts';

const removalProcedure = procedure.input(
  z.object({ subjectId: id, keepBackups: z.boolean().default(false) }),
);

export const removeRoutes = {
  datasets: {
    remove: datasetProcedure.mutation(({ ctx, input }) => removeDataset(ctx.library, input.datasetId)),
  },
  subjects: {
    previewRemoval: removalProcedure.query(({ ctx, input }) =>
      previewRemoval(ctx.library, input.subjectId, input),
    ),
    remove: removalProcedure.mutation(({ ctx, input }) => removeSubject(ctx.library, input.subjectId, input)),
  },
};
