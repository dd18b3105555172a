import { z } from 'zod';
import { name, path } from '../../../contracts/library.ts';
import { capabilitiesOf, trainingPresets } from '../../../core/models/registry.ts';
import { modelInput, procedure } from '../../api/procedures.ts';
import { exportModel, importModel, listModels, removeModel, renameModel } from './models.ts';
import { modelRerunJob } from './rerun.ts';

export const modelRoutes = {
  models: {
    list: procedure.query(async ({ ctx }) =>
      (await listModels(ctx.library)).map((model) => ({
        ...model,
        capabilities: capabilitiesOf(model.card),
      })),
    ),
    presets: procedure.query(trainingPresets),
    rerun: procedure.input(modelInput).mutation(({ ctx, input }) => {
      const { kind, request } = modelRerunJob(ctx.library, input.model);
      return { jobId: ctx.queue.start(kind, request).id };
    }),
    import: procedure
      .input(z.object({ path, name: name.optional() }))
      .mutation(({ ctx, input }) => importModel(ctx.library, input.path, input.name)),
    export: procedure
      .input(modelInput.extend({ out: path, overwrite: z.boolean().default(false) }))
      .mutation(({ ctx, input }) => exportModel(ctx.library, input.model, input.out, input.overwrite)),
    rename: procedure
      .input(modelInput.extend({ name }))
      .mutation(({ ctx, input }) => renameModel(ctx.library, input.model, input.name)),
    remove: procedure.input(modelInput).mutation(({ ctx, input }) => removeModel(ctx.library, input.model)),
  },
};
