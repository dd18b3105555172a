import type { ExportResult } from '../../contracts/export-job.ts';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { poseMethods } from '../../contracts/pose-job.ts';
import { InputError } from '../../core/errors.ts';
import { runJob } from '../jobs/worker-process.ts';
import { jobFrames, requireFrames, type JobFrames, type JoinedFrame } from './frames.ts';
import type { Library } from './library.ts';
import { withHeads } from './pose/stored-poses.ts';
import { runById, runFrameIds } from './runs.ts';
import { runFaces } from './run-scores.ts';
import { countBySubject, countFrames } from './selection.ts';
import { subjectById } from './subjects.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export type ExportReport = ExportResult & SkippedReport;

type Origin = Pick<TaskRequest<'export'>, 'filter' | 'runId'>;

/** Two people of one name get their datasets' names too, or an import would take them for one. */
function subjectNamer(library: Library, filter: Origin['filter']): (row: JoinedFrame) => string | null {
  const subjects = Array.from(countBySubject(library, filter).keys(), (id) => subjectById(library, id));
  const alike = [...Map.groupBy(subjects, ({ name }) => name).values()].filter((group) => group.length > 1);
  const names = new Map(alike.flat().map(({ id, name, dataset }) => [id, `${dataset ?? id} ${name}`]));
  return (row) => names.get(row.subject_id ?? 0) ?? row.subject;
}

function framesToExport(
  library: Library,
  { filter, runId }: Origin,
  exported?: Parameters<typeof jobFrames>[3],
): JobFrames {
  const ids = requireFrames(library, filter);
  if (runId === undefined) return jobFrames(library, ids, (row) => row.faces, exported);
  const run = runById(library, runId);
  const tracked = runFrameIds(library, runId);
  const shared = ids.filter((id) => tracked.has(id));
  if (shared.length === 0)
    throw new InputError(`Run ${runId} (${run.name}) has none of the selected frames.`);
  return jobFrames(library, shared, (row) => runFaces(library, runId, row.id), exported);
}

function reportOf(library: Library, { filter, runId }: Origin, result: ExportResult): ExportReport {
  const count = (extra: Origin['filter']): number => countFrames(library, { ...filter, ...extra });
  const ofLabels = runId === undefined;
  const cautions: [number, string][] = [
    [
      ofLabels && filter.statuses?.includes('predicted') !== false ? count({ statuses: ['predicted'] }) : 0,
      'Predicted labels that nobody has checked',
    ],
    [
      ofLabels && filter.changed !== false ? count({ changed: true }) : 0,
      'Images that have changed since they were labelled',
    ],
    [filter.excluded ? 0 : count({ excluded: 'only' }), 'Excluded frames, which were left out'],
  ];
  const notes = cautions
    .filter(([frames]) => frames > 0)
    .map(([frames, caution]) => `${caution}: ${frames}.`);
  return { ...result, notes: [...result.notes, ...notes], ...skippedReport(result.skipped) };
}

export async function exportLabels(
  library: Library,
  request: TaskRequest<'export'>,
  context: TaskContext,
): Promise<ExportReport> {
  const { source, input } = framesToExport(library, request, {
    subjectOf: subjectNamer(library, request.filter),
  });
  const { filter, format, out, overwrite } = request;
  // Only the CSV holds poses, and one method's: the filter's, or else the first that has any.
  const methods = format === 'csv' ? (filter.pose ? [filter.pose.method] : poseMethods) : [];
  const method = methods.find((one) =>
    countFrames(library, { ...filter, pose: { ...filter.pose, method: one } }),
  );
  const frames = method ? withHeads(library, input, method) : input;
  const result = await runJob('export', { source, format, out, overwrite }, { ...context, input: frames });
  if (method) result.notes.push(`yaw, pitch, roll and class are estimates, by the method ${method}.`);
  return reportOf(library, request, result);
}

export async function exportCrops(
  library: Library,
  request: TaskRequest<'crops'>,
  context: TaskContext,
): Promise<ExportReport> {
  const { source, input } = framesToExport(library, request);
  const { kind, out, size, overwrite } = request;
  return reportOf(
    library,
    request,
    await runJob('crops', { source, kind, out, size, overwrite }, { ...context, input }),
  );
}
