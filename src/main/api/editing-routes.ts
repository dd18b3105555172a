import { z } from 'zod';
import { edit, knownFrame, suggestion } from '../../contracts/editing.ts';
import { frameFilter, frameSort, id } from '../../contracts/library.ts';
import { dismissAsEdit, framesWithNews, saveEdit, travel, undoTitles } from '../library/edits.ts';
import { joinedFrame } from '../library/frames.ts';
import { interpolate } from '../library/keyframes.ts';
import { Selection } from '../library/selection.ts';
import { prepareSort, sortedPage } from '../library/sorting.ts';
import { checkedFrame } from '../library/sources.ts';
import { suggestFaces, usualScheme } from '../library/suggestions.ts';
import { procedure, router } from './procedures.ts';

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
    .query(({ ctx, input }) => framesWithNews(ctx.library, input.frameIds, input.known)),
  usualScheme: procedure
    .input(z.object({ datasetId: id }))
    .query(({ ctx, input }) => usualScheme(ctx.library, input.datasetId)),
  suggest: procedure
    .input(suggestion)
    .query(({ ctx, input, signal }) =>
      suggestFaces(ctx.library, ctx.quickLane, ctx.personalisation.models, input, signal),
    ),
  save: procedure.input(edit).mutation(async ({ ctx: { library }, input }) => {
    // The label is for the file as it is now, so an earlier change must not flag it later.
    if (joinedFrame(library, input.frameId)) await checkedFrame(library, input.frameId);
    return saveEdit(library, input);
  }),
  interpolate: procedure
    .input(z.object({ frameId: id, overImported: z.boolean().default(false) }))
    .mutation(({ ctx, input }) => interpolate(ctx.library, ctx.quickLane, input.frameId, input.overImported)),
  dismiss: procedure
    .input(z.object({ suspectId: id }))
    .mutation(({ ctx, input }) => dismissAsEdit(ctx.library, input.suspectId)),
  undoTitles: procedure.query(({ ctx }) => undoTitles(ctx.library)),
  undo: procedure.mutation(({ ctx }) => travel(ctx.library, 'undo')),
  redo: procedure.mutation(({ ctx }) => travel(ctx.library, 'redo')),
});
