import { z } from 'zod';
import { annotatedFrame } from '../../../contracts/annotate.ts';
import { name } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { jobProcedure, procedure, modelProcedure } from '../../api/procedures.ts';
import { frameById } from '../../store/frames.ts';
import { checkAdaptedStages } from '../models/models.ts';
import { keepModel } from './keep.ts';
import { activatePersonalModel, frameUse, rollBack } from './personal-models.ts';
import { learnsFromCorrections, scopeOf, setLearning } from './scope.ts';

const frameAndModel = annotatedFrame.omit({ visible: true });

export const personaliseRoutes = {
  models: {
    adapt: jobProcedure('adapt', checkAdaptedStages),
    personalise: jobProcedure('personalise', checkAdaptedStages),
    personaliseAll: jobProcedure('personaliseAll', checkAdaptedStages),
    compare: jobProcedure('compareModels'),
    frames: modelProcedure.query(({ ctx, input }) => frameUse(ctx.library, input.model)),
    rollBack: modelProcedure.mutation(({ ctx, input }) => rollBack(ctx.library, input.model)),
    use: modelProcedure.mutation(({ ctx, input }) => activatePersonalModel(ctx.library, input.model)),
  },
  personalisation: {
    learning: procedure.query(({ ctx }) => learnsFromCorrections(ctx.library)),
    setLearning: procedure
      .input(z.object({ on: z.boolean() }))
      .mutation(({ ctx, input }) => setLearning(ctx.library, input.on)),
    open: procedure.input(annotatedFrame).mutation(({ ctx, input }) => ctx.personalisation.open(input)),
    status: procedure.input(frameAndModel).query(({ ctx, input }) => ctx.personalisation.status(input)),
    keep: procedure
      .input(frameAndModel.extend({ subjectName: name.optional() }))
      .mutation(({ ctx, input }) => {
        const scope = scopeOf(frameById(ctx.library, input.frameId));
        if (!scope)
          throw new InputError('This frame has no subject, video or sequence, so it has no personal model.');
        return keepModel(ctx.library, ctx.personalisation.models, scope, input);
      }),
  },
};
