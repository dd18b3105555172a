import { z } from 'zod';
import { taskRequests } from '../../../contracts/tasks.ts';
import {
  datasetName,
  frameFilter,
  frameSort,
  id,
  labelEdit,
  mark,
  name,
  page,
  path,
  splitRequest,
  terms,
} from '../../../contracts/library.ts';
import { synthesisRequest } from '../../../contracts/synthesis.ts';
import { labelHistory } from '../../store/label-history.ts';
import { datasetAt, listDatasets, renameDataset, setTerms, skippedFiles } from '../../store/datasets.ts';
import { facetsOf, fieldValues } from '../../store/facets.ts';
import { frameDetail, framePage } from '../../store/frames.ts';
import { approveLabels, revertLabel, saveLabel } from '../../store/labels.ts';
import { markFromTable } from '../curate/mark-table.ts';
import { markFrames, markSubjects } from '../../store/marks.ts';
import { previewImport } from '../import/preview.ts';
import { previewRemoval, removeDataset, removeSubject } from '../remove/removal.ts';
import { countFrames } from '../../store/selection.ts';
import { prepareSort } from '../../store/sorting.ts';
import { checkedFrame, recoverMissing } from '../sources/sources.ts';
import { readAndSplit, withSplitNotes } from '../curate/splits.ts';
import { assignFrames, listSubjects, mergeSubjects } from '../../store/subjects.ts';
import { procedure, router } from '../../api/procedures.ts';

const selected = z.object({ filter: frameFilter });

export const datasets = router({
  list: procedure.query(({ ctx }) => listDatasets(ctx.library)),
  /** The dataset that a path was imported as. */
  at: procedure
    .input(taskRequests.import.pick({ path: true }))
    .query(({ ctx, input }) => datasetAt(ctx.library, input.path)?.id ?? null),
  import: procedure
    .input(taskRequests.import)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('import', input).id })),
  preview: procedure
    .input(taskRequests.import.pick({ path: true, options: true }))
    .query(({ input, signal }) => previewImport(input.path, input.options, signal)),
  drop: procedure
    .input(taskRequests.drop)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('drop', input).id })),
  sampleLab: procedure
    .input(taskRequests.sampleLab)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('sampleLab', input).id })),
  synthesise: procedure
    .input(synthesisRequest)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('synthesise', input).id })),
  setTerms: procedure
    .input(z.object({ datasetId: id, terms }))
    .mutation(({ ctx, input }) => setTerms(ctx.library, input.datasetId, input.terms)),
  relink: procedure
    .input(taskRequests.relink)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('relink', input).id })),
  skipped: procedure
    .input(page.extend({ datasetId: id }))
    .query(({ ctx, input: { datasetId, ...span } }) => skippedFiles(ctx.library, datasetId, span)),
  rename: procedure
    .input(z.object({ datasetId: id, name: datasetName }))
    .mutation(({ ctx, input }) => renameDataset(ctx.library, input.datasetId, input.name)),
  remove: procedure
    .input(z.object({ datasetId: id }))
    .mutation(({ ctx, input }) => removeDataset(ctx.library, input.datasetId)),
});

const subjectRemoval = z.object({ subjectId: id, keepBackups: z.boolean().default(false) });

export const subjects = router({
  list: procedure.input(selected).query(({ ctx, input }) => listSubjects(ctx.library, input.filter)),
  mark: procedure
    .input(z.object({ subjectIds: z.array(id), mark }))
    .mutation(({ ctx: { library }, input: { subjectIds, mark } }) =>
      withSplitNotes(
        library,
        { subjectIds, excluded: 'show' },
        mark,
        markSubjects(library, subjectIds, mark),
      ),
    ),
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
  previewRemoval: procedure
    .input(subjectRemoval)
    .query(({ ctx, input }) => previewRemoval(ctx.library, input.subjectId, input)),
  remove: procedure
    .input(subjectRemoval)
    .mutation(({ ctx, input }) => removeSubject(ctx.library, input.subjectId, input)),
});

const field = z.union([
  z.object({ kind: z.literal('sequence') }),
  z.object({ kind: z.enum(['metadata', 'group']), name: z.string() }),
]);

export const frames = router({
  page: procedure
    .input(page.extend({ ...selected.shape, sort: frameSort.optional(), runId: id.optional() }))
    .query(async ({ ctx, input }) => {
      await prepareSort(ctx.library, input.sort);
      return framePage(ctx.library, input.filter, input);
    }),
  count: procedure.input(selected).query(async ({ ctx, input }) => {
    if (input.filter.missing !== undefined) await recoverMissing(ctx.library);
    return countFrames(ctx.library, input.filter);
  }),
  get: procedure.input(z.object({ frameId: id })).query(async ({ ctx, input }) => {
    await checkedFrame(ctx.library, input.frameId);
    return frameDetail(ctx.library, input.frameId);
  }),
  facets: procedure.input(selected).query(({ ctx, input }) => facetsOf(ctx.library, input.filter)),
  values: procedure
    .input(selected.extend({ field }))
    .query(({ ctx, input }) => fieldValues(ctx.library, input.filter, input.field)),
  mark: procedure
    .input(selected.extend({ mark }))
    .mutation(async ({ ctx: { library }, input: { filter, mark } }) =>
      withSplitNotes(library, filter, mark, await markFrames(library, filter, mark)),
    ),
  markFromTable: procedure
    .input(z.object({ datasetId: id, path }))
    .mutation(({ ctx, input }) => markFromTable(ctx.library, input.datasetId, input.path)),
  reassign: procedure
    .input(selected.extend({ subject: name.nullable() }))
    .mutation(({ ctx, input }) => assignFrames(ctx.library, input.filter, input.subject)),
  check: procedure
    .input(taskRequests.check)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('check', input).id })),
  export: procedure
    .input(taskRequests.export)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('export', input).id })),
  exportCrops: procedure
    .input(taskRequests.crops)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('crops', input).id })),
});

export const labels = router({
  save: procedure.input(labelEdit).mutation(async ({ ctx, input }) => {
    // The label is for the file as it is now, so an earlier change must not flag it later.
    await checkedFrame(ctx.library, input.frameId);
    return saveLabel(ctx.library, input);
  }),
  approve: procedure.input(selected).mutation(({ ctx, input }) => approveLabels(ctx.library, input.filter)),
  history: procedure
    .input(page.extend({ frameId: id }))
    .query(({ ctx, input }) => labelHistory(ctx.library, input.frameId, input)),
  revert: procedure
    .input(z.object({ labelId: id }))
    .mutation(({ ctx, input }) => revertLabel(ctx.library, input.labelId)),
});
