import { z } from 'zod';
import { annotatedFrame } from '../../../contracts/annotate.ts';
import { name } from '../../../contracts/library.ts';
import { InputError } from '../../../core/errors.ts';
import { procedure, router } from '../../api/procedures.ts';
import { frameById } from '../../store/frames.ts';
import { keepModel } from './keep.ts';
import { isLearning, scopeOf, setLearning } from './scope.ts';

const frameAndModel = annotatedFrame.omit({ visible: true });

export const personalisation = router({
  learning: procedure.query(({ ctx }) => isLearning(ctx.library)),
  setLearning: procedure
    .input(z.object({ on: z.boolean() }))
    .mutation(({ ctx, input }) => setLearning(ctx.library, input.on)),
  open: procedure.input(annotatedFrame).mutation(({ ctx, input }) => ctx.personalisation.open(input)),
  status: procedure.input(frameAndModel).query(({ ctx, input }) => ctx.personalisation.status(input)),
  keep: procedure.input(frameAndModel.extend({ subjectName: name.optional() })).mutation(({ ctx, input }) => {
    const scope = scopeOf(frameById(ctx.library, input.frameId));
    if (!scope)
      throw new InputError('This frame has no subject, video or sequence, so it has no personal model.');
    return keepModel(ctx.library, ctx.personalisation.models, scope, input);
  }),
});
