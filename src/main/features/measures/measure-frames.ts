import type { z } from 'zod';
import type { PosedFrame, PoseMethod } from '../../../contracts/pose-job.ts';
import type { poseExportRequest, poseRequest } from '../../../contracts/pose-tasks.ts';
import { NO_HEAD } from '../../../contracts/measures.ts';
import { InputError } from '../../../core/errors.ts';
import { unfinishedImportNotes } from '../export/missing-frames.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { yieldToEventLoop } from '../../store/event-loop.ts';
import { crashingFiles } from '../../jobs/crashing-files.ts';
import { jobFrames, requireFrames } from '../../store/frames.ts';
import { batches, type Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { checkSources, recordFault } from '../sources/sources.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { storePose, withHeads } from '../../store/measures.ts';

const LOOKED_UP_AT_ONCE = 5000;

export interface PoseCounts {
  frames: number;
  /** Frames that the method has looked at, and those of them in which it found a head. */
  estimated: number;
  found: number;
}

export interface PoseReport extends PoseCounts, SkippedReport {
  /** Frames whose pose an earlier job had estimated. */
  kept: number;
}

async function countPoses(library: Library, ids: readonly number[], method: PoseMethod): Promise<PoseCounts> {
  const counts = { frames: ids.length, estimated: 0, found: 0 };
  for (const batch of batches(ids, LOOKED_UP_AT_ONCE)) {
    const { estimated, found } = library.row<PoseCounts>(
      `SELECT count(*) AS estimated, total(class != ?) AS found
       FROM json_each(?) CROSS JOIN poses ON frame_id = value AND method = ?`,
      [NO_HEAD, JSON.stringify(batch), method],
    )!;
    counts.estimated += estimated;
    counts.found += found;
    await yieldToEventLoop();
  }
  return counts;
}

/** Stores poses as they come, so that a job which is resumed, or asked for anew, does only what is left. */
export async function estimatePoses(
  library: Library,
  { filter, method, again }: z.output<typeof poseRequest>,
  context: TaskContext,
): Promise<PoseReport> {
  const { jobId, signal } = context;
  const ids = requireFrames(library, filter);
  // A picture that has changed loses its poses here.
  await checkSources(library, ids, context);
  const left: number[] = [];
  let kept = 0;
  for (const batch of batches(ids, LOOKED_UP_AT_ONCE)) {
    const jobs = library.tuples<[frameId: number, jobId: number | null]>(
      'SELECT value, job_id FROM json_each(?) LEFT JOIN poses ON frame_id = value AND method = ? ORDER BY key',
      [JSON.stringify(batch), method],
    );
    for (const [id, madeBy] of jobs) {
      if (madeBy === jobId) continue;
      if (madeBy === null || again) left.push(id);
      else kept++;
    }
    await yieldToEventLoop(signal);
  }
  const onRows = (rows: PosedFrame[]): Promise<void> =>
    library.writeEach(rows, ({ id, face, fault }) => {
      recordFault(library, id!, fault ?? null);
      if (!fault) storePose(library, id!, { method, jobId }, face);
    });
  const { source, input } = jobFrames(library, left, () => null);
  const { skipped } = left.length
    ? await runJob('pose', { source, method }, { ...context, input, onRows })
    : { skipped: [] };
  return {
    ...(await countPoses(library, ids, method)),
    kept,
    ...skippedReport([...crashingFiles(library, left), ...skipped]),
  };
}

export function notEstimated(method = 'any method'): InputError {
  return new InputError(`No selected frame has a pose from ${method}. Estimate their head pose first.`);
}

/** The table of `lineament pose`. Frames that were never estimated would pass for failures, so they have no row. */
export async function exportPoses(
  library: Library,
  { filter, method, out, overwrite }: z.output<typeof poseExportRequest>,
  context: TaskContext,
): Promise<PoseCounts & { notes?: string[] }> {
  const ids = requireFrames(library, filter);
  const counts = await countPoses(library, ids, method);
  if (counts.estimated === 0) throw notEstimated(method);
  // A picture that cannot be read has a row, as it has when the command reads files.
  const wanted = [{ pose: { method } }, { broken: true }, { missing: true }];
  const answered = new Set(wanted.flatMap((one) => selectIds(library, { ...one, excluded: 'show' })));
  const listed = ids.filter((id) => answered.has(id));
  const frames = jobFrames(library, listed, () => null, { subjectOf: () => null });
  const input = withHeads(library, frames.input, method);
  await runJob('writePoses', { out, overwrite, total: listed.length }, { ...context, input });
  return { ...counts, notes: await unfinishedImportNotes(library, filter, context) };
}
