import { frameFilter } from '../../../contracts/library.ts';
import { modelInput, procedure } from '../../api/procedures.ts';
import { modelNamed } from '../models/models.ts';
import { seenSelection, suggestTeacher } from './seen-selection.ts';

export const seenRoutes = {
  models: {
    seenSubjects: procedure
      .input(modelInput.extend({ filter: frameFilter }))
      .query(async ({ ctx: { library }, input }) =>
        seenSelection(library, await modelNamed(library, input.model), input.filter),
      ),
    suggestedTeacher: procedure
      .input(modelInput.extend({ filter: frameFilter }))
      .query(({ ctx, input }) => suggestTeacher(ctx.library, input.model, input.filter)),
  },
};
