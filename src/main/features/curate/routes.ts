import { z } from 'zod';
import {
  datasetName,
  frameFilter,
  id,
  mark,
  name,
  path,
  splitRequest,
  terms,
} from '../../../contracts/library.ts';
import { procedure, filterProcedure } from '../../api/procedures.ts';
import { renameDataset, setTerms } from '../../store/datasets.ts';
import { markFromTable } from './mark-table.ts';
import { markFrames, markSubjects } from './marks.ts';
import { listSavedFilters, removeSavedFilter, saveFilter } from './saved-filters.ts';
import { readAndSplit, withSplitNotes } from './splits.ts';
import { assignFrames, mergeSubjects } from './subjects.ts';

export const curateRoutes = {
  datasets: {
    setTerms: procedure
      .input(z.object({ datasetId: id, terms }))
      .mutation(({ ctx, input }) => setTerms(ctx.library, input.datasetId, input.terms)),
    rename: procedure
      .input(z.object({ datasetId: id, name: datasetName }))
      .mutation(({ ctx, input }) => renameDataset(ctx.library, input.datasetId, input.name)),
  },
  subjects: {
    mark: procedure
      .input(z.object({ subjectIds: z.array(id), mark }))
      .mutation(({ ctx: { library }, input: { subjectIds, mark } }) => {
        const report = markSubjects(library, subjectIds, mark);
        return withSplitNotes(library, { subjectIds, excluded: 'show' }, mark, report);
      }),
    split: procedure.input(splitRequest).mutation(({ ctx: { library, queue }, input, signal }) =>
      readAndSplit(library, input, (request) => {
        const { id, outcome } = queue.start('check', request);
        signal?.addEventListener('abort', () => queue.cancel(id));
        return outcome;
      }),
    ),
    merge: procedure
      .input(z.object({ subjectIds: z.array(id), intoId: id }))
      .mutation(({ ctx, input }) => mergeSubjects(ctx.library, input.subjectIds, input.intoId)),
  },
  frames: {
    mark: filterProcedure
      .input(z.object({ mark }))
      .mutation(async ({ ctx: { library }, input: { filter, mark } }) =>
        withSplitNotes(library, filter, mark, await markFrames(library, filter, mark)),
      ),
    markFromTable: procedure
      .input(z.object({ datasetId: id, path }))
      .mutation(({ ctx, input }) => markFromTable(ctx.library, input.datasetId, input.path)),
    reassign: filterProcedure
      .input(z.object({ subject: name.nullable() }))
      .mutation(({ ctx, input }) => assignFrames(ctx.library, input.filter, input.subject)),
  },
  filters: {
    list: procedure.query(({ ctx }) => listSavedFilters(ctx.library)),
    save: procedure
      .input(z.object({ name, filter: frameFilter, overwrite: z.boolean().default(false) }))
      .mutation(({ ctx, input }) => saveFilter(ctx.library, input.name, input.filter, input)),
    remove: procedure
      .input(z.object({ name }))
      .mutation(({ ctx, input }) => removeSavedFilter(ctx.library, input.name)),
  },
};
