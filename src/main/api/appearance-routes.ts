import { z } from 'zod';
import { name } from '../../contracts/library.ts';
import { existingModelSource } from '../library/models.ts';
import { procedure, router } from './procedures.ts';

export const appearance = router({
  show: procedure
    .input(z.object({ model: name }))
    .query(({ ctx: { library, quickLane }, input, signal }) =>
      quickLane.run('showAppearance', { model: existingModelSource(library, input.model) }, { signal }),
    ),
});
