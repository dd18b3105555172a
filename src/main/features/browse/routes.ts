import { z } from 'zod';
import { frameSort, id, page } from '../../../contracts/library.ts';
import { procedure, frameProcedure, filterProcedure } from '../../api/procedures.ts';
import { listDatasets } from '../../store/datasets.ts';
import { facetsOf, fieldValues } from '../../store/facets.ts';
import { countFrames } from '../../store/selection.ts';
import { prepareSort } from '../../store/sorting.ts';
import { listSubjects } from '../../store/subjects.ts';
import { checkedFrame, recoverMissing } from '../sources/sources.ts';
import { frameDetail, framePage } from './frame-pages.ts';

const field = z.union([
  z.object({ kind: z.literal('sequence') }),
  z.object({ kind: z.enum(['metadata', 'group']), name: z.string() }),
]);

export const browseRoutes = {
  library: {
    /** It is cheap enough to poll. `revision` rises whenever any process changes the library. */
    info: procedure.query(({ ctx: { library } }) => ({
      dir: library.dir,
      author: library.author,
      revision: library.revision,
    })),
  },
  datasets: {
    list: procedure.query(({ ctx }) => listDatasets(ctx.library)),
  },
  subjects: {
    list: filterProcedure.query(({ ctx, input }) => listSubjects(ctx.library, input.filter)),
  },
  frames: {
    page: filterProcedure
      .input(page.extend({ sort: frameSort.optional(), runId: id.optional() }))
      .query(async ({ ctx, input }) => {
        await prepareSort(ctx.library, input.sort);
        return framePage(ctx.library, input.filter, input);
      }),
    count: filterProcedure.query(async ({ ctx, input }) => {
      if (input.filter.missing !== undefined) await recoverMissing(ctx.library);
      return countFrames(ctx.library, input.filter);
    }),
    get: frameProcedure.query(async ({ ctx, input }) => {
      await checkedFrame(ctx.library, input.frameId);
      return frameDetail(ctx.library, input.frameId);
    }),
    facets: filterProcedure.query(({ ctx, input }) => facetsOf(ctx.library, input.filter)),
    values: filterProcedure
      .input(z.object({ field }))
      .query(({ ctx, input }) => fieldValues(ctx.library, input.filter, input.field)),
  },
};
