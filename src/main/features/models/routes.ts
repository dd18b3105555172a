import { z } from 'zod';
import { taskRequests, type TaskInput, type TaskRequest } from '../../../contracts/tasks.ts';
import { frameFilter, id, name, path } from '../../../contracts/library.ts';
import type { AdaptOptions, FitOptions } from '../../../contracts/models.ts';
import { adaptedStages } from '../../../core/models/sdm/adapt/opium.ts';
import { seenSelection, suggestTeacher } from '../seen/seen-selection.ts';
import { trainingFrames } from '../train/training-frames.ts';
import type { JobQueue } from '../../jobs/queue.ts';
import { modelAgain, runAgain } from './rerun.ts';
import type { Library } from '../../store/library.ts';
import { exportModel, importModel, listModels, modelNamed, removeModel, renameModel } from './models.ts';
import { frameUse, activatePersonalModel, rollBack } from '../personalise/personal-models.ts';
import { acceptRun, listRuns, removeRun, renameRun } from '../track/runs.ts';
import { procedure, router } from '../../api/procedures.ts';

const named = z.object({ model: name });

/** Stages that the model lacks are refused now, and not when the job's turn comes. */
async function startFitting<Kind extends 'adapt' | 'personalise' | 'personaliseAll' | 'track'>(
  { library, queue }: { library: Library; queue: JobQueue },
  kind: Kind,
  request: TaskRequest<Kind> & TaskInput<Kind>,
): Promise<{ jobId: number }> {
  const { card } = await modelNamed(library, request.model);
  const options: AdaptOptions | FitOptions = request.options;
  const adaptation = 'method' in options ? options : options.online;
  if (adaptation && adaptation.method !== 'auto') adaptedStages(card.stages, adaptation.stages);
  return { jobId: queue.start(kind, request).id };
}

export const models = router({
  list: procedure.query(({ ctx }) => listModels(ctx.library)),
  train: procedure
    .input(taskRequests.train)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('train', input).id })),
  adapt: procedure.input(taskRequests.adapt).mutation(({ ctx, input }) => startFitting(ctx, 'adapt', input)),
  personalise: procedure
    .input(taskRequests.personalise)
    .mutation(({ ctx, input }) => startFitting(ctx, 'personalise', input)),
  personaliseAll: procedure
    .input(taskRequests.personaliseAll)
    .mutation(({ ctx, input }) => startFitting(ctx, 'personaliseAll', input)),
  compare: procedure
    .input(taskRequests.compareModels)
    .mutation(({ ctx, input }) => ({ jobId: ctx.queue.start('compareModels', input).id })),
  frames: procedure.input(named).query(({ ctx, input }) => frameUse(ctx.library, input.model)),
  rollBack: procedure.input(named).mutation(({ ctx, input }) => rollBack(ctx.library, input.model)),
  use: procedure.input(named).mutation(({ ctx, input }) => activatePersonalModel(ctx.library, input.model)),
  again: procedure.input(named).mutation(({ ctx, input }) => {
    const { kind, request } = modelAgain(ctx.library, input.model);
    return { jobId: ctx.queue.start(kind, request).id };
  }),
  seenSubjects: procedure
    .input(named.extend({ filter: frameFilter }))
    .query(async ({ ctx: { library }, input }) =>
      seenSelection(library, await modelNamed(library, input.model), input.filter),
    ),
  suggestedTeacher: procedure
    .input(named.extend({ filter: frameFilter }))
    .query(({ ctx, input }) => suggestTeacher(ctx.library, input.model, input.filter)),
  /** What training on a selection would use and leave out. */
  trainingFrames: procedure.input(z.object({ filter: frameFilter })).query(({ ctx, input }) => {
    const { frameIds, heldOut } = trainingFrames(ctx.library, input.filter, {});
    return { frames: frameIds.length, heldOut };
  }),
  import: procedure
    .input(z.object({ path, name: name.optional() }))
    .mutation(({ ctx, input }) => importModel(ctx.library, input.path, input.name)),
  export: procedure
    .input(named.extend({ out: path, overwrite: z.boolean().default(false) }))
    .mutation(({ ctx, input }) => exportModel(ctx.library, input.model, input.out, input.overwrite)),
  rename: procedure
    .input(named.extend({ name }))
    .mutation(({ ctx, input }) => renameModel(ctx.library, input.model, input.name)),
  remove: procedure.input(named).mutation(({ ctx, input }) => removeModel(ctx.library, input.model)),
});

const run = z.object({ runId: id });

export const runs = router({
  list: procedure.query(({ ctx }) => listRuns(ctx.library)),
  track: procedure.input(taskRequests.track).mutation(({ ctx, input }) => startFitting(ctx, 'track', input)),
  again: procedure.input(run).mutation(({ ctx, input }) => ({
    jobId: ctx.queue.start('track', runAgain(ctx.library, input.runId)).id,
  })),
  accept: procedure
    .input(run.extend({ filter: frameFilter.default({}) }))
    .mutation(({ ctx, input }) => acceptRun(ctx.library, input.runId, input.filter)),
  rename: procedure
    .input(run.extend({ name }))
    .mutation(({ ctx, input }) => renameRun(ctx.library, input.runId, input.name)),
  remove: procedure.input(run).mutation(({ ctx, input }) => removeRun(ctx.library, input.runId)),
});

const job = z.object({ jobId: id });

export const jobs = router({
  list: procedure.query(({ ctx }) => ctx.queue.list()),
  get: procedure.input(job).query(({ ctx, input }) => ctx.queue.get(input.jobId)),
  cancel: procedure.input(job).mutation(({ ctx, input }) => ctx.queue.cancel(input.jobId)),
  resume: procedure.input(job).mutation(({ ctx, input }) => ({ jobId: ctx.queue.resume(input.jobId).id })),
  clear: procedure.mutation(({ ctx }) => ctx.queue.clear()),
});
