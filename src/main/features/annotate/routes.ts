import { z } from 'zod';
import { edit, knownFrame, suggestion } from '../../../contracts/annotate.ts';
import { frameFilter, frameSort, id, page } from '../../../contracts/library.ts';
import { procedure, router, filterProcedure, datasetProcedure } from '../../api/procedures.ts';
import { joinedFrame } from '../../store/frames.ts';
import { labelHistory } from '../../store/labels.ts';
import { Selection } from '../../store/selection.ts';
import { prepareSort, sortedPage } from '../../store/sorting.ts';
import { checkedFrame } from '../sources/sources.ts';
import { changedFrames, dismissAsEdit, saveEdit, undoOrRedo, undoTitles, approveLabels } from './edits.ts';
import { interpolate } from './interpolation.ts';
import { suggestFaces, usualScheme } from './suggestions.ts';

export const editing = router({
  /** The window keeps this list, so that a frame stays in its place when an edit takes it out of the filter. */
  frameIds: procedure
    .input(z.object({ filter: frameFilter, sort: frameSort.optional() }))
    .query(async ({ ctx: { library }, input: { filter, sort } }) => {
      await prepareSort(library, sort);
      return library.read(() => {
        const selection = new Selection(library, filter);
        return sort
          ? sortedPage(library, selection, sort, { offset: 0, limit: selection.count })
          : selection.ids();
      });
    }),
  frames: procedure
    .input(z.object({ frameIds: z.array(id).max(1000), known: z.array(knownFrame).default([]) }))
    .query(({ ctx, input }) => changedFrames(ctx.library, input.frameIds, input.known)),
  usualScheme: datasetProcedure.query(({ ctx, input }) => usualScheme(ctx.library, input.datasetId)),
  suggest: procedure
    .input(suggestion)
    .query(({ ctx, input, signal }) =>
      suggestFaces(ctx.library, ctx.interactiveWorker, ctx.personalisation.models, input, signal),
    ),
  save: procedure.input(edit).mutation(async ({ ctx: { library }, input }) => {
    // The file's state is recorded first, so that an earlier change to the file does not flag the new label.
    if (joinedFrame(library, input.frameId)) await checkedFrame(library, input.frameId);
    return saveEdit(library, input);
  }),
  interpolate: procedure
    .input(z.object({ frameId: id, overImported: z.boolean().default(false) }))
    .mutation(({ ctx, input }) =>
      interpolate(ctx.library, ctx.interactiveWorker, input.frameId, input.overImported),
    ),
  dismiss: procedure
    .input(z.object({ suspectId: id }))
    .mutation(({ ctx, input }) => dismissAsEdit(ctx.library, input.suspectId)),
  undoTitles: procedure.query(({ ctx }) => undoTitles(ctx.library)),
  undo: procedure.mutation(({ ctx }) => undoOrRedo(ctx.library, 'undo')),
  redo: procedure.mutation(({ ctx }) => undoOrRedo(ctx.library, 'redo')),
});

export const labels = router({
  approve: filterProcedure.mutation(({ ctx, input }) => approveLabels(ctx.library, input.filter)),
  history: procedure
    .input(page.extend({ frameId: id }))
    .query(({ ctx, input }) => labelHistory(ctx.library, input.frameId, input)),
});
