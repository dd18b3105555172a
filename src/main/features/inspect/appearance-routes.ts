import { z } from 'zod';
import { name } from '../../../contracts/library.ts';
import { existingModelSource } from '../models/models.ts';
import { procedure, router } from '../../api/procedures.ts';

export const appearance = router({
  show: procedure
    .input(z.object({ model: name }))
    .query(({ ctx: { library, interactiveWorker }, input, signal }) =>
      interactiveWorker.run(
        'showAppearance',
        { model: existingModelSource(library, input.model) },
        { signal },
      ),
    ),
});
