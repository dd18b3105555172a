import { resolve } from 'node:path';
import type { TableFrame } from '../../../contracts/study.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import { roundValues } from '../../../core/measures/interface/measured-face.ts';
import { count, counted } from '../../../core/wording.ts';
import type { TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import { datasetById } from '../../store/datasets.ts';
import type { Library } from '../../store/library.ts';
import { lanesOf } from '../../store/people.ts';
import { runById } from '../track/runs.ts';
import { remeasuredFrames } from './measured-frames.ts';
import { frameIdsOf, videosOf } from './videos.ts';

const BATCH_FRAMES = 250;

export interface TableReport {
  frames: number;
  faces: number;
  /** Faces that a person has corrected or approved. */
  checked: number;
  notes: string[];
}

/** Writes the CSV of `track` for a run, with the corrections and the lanes applied. */
export async function exportStudyTable(
  library: Library,
  { runId, out, overwrite }: TaskRequest<'studyTable'>,
  context: TaskContext,
): Promise<TableReport> {
  const run = runById(library, runId);
  const { fields = [] } = run.recipe;
  const videos = videosOf(library, runId);
  const total = videos.reduce((sum, video) => sum + frameIdsOf(library, video).length, 0);
  if (total === 0) throw new InputError(`Run ${runId} (${run.name}) has no frames that are not excluded.`);
  const hasNames = videos.some(({ datasetId, video }) =>
    lanesOf(library, { dataset_id: datasetId, name: video }).subjects.values().some(Boolean),
  );
  const counts = { frames: 0, faces: 0, checked: 0 };
  let unmeasured = 0;
  async function* input(): AsyncGenerator<TableFrame[]> {
    const batch: TableFrame[] = [];
    for (const video of videos) {
      const { root } = datasetById(library, video.datasetId);
      for await (const { name, entry, frame, seconds, faces } of remeasuredFrames(library, run, video, {
        signal: context.signal,
      })) {
        const checked = faces.filter(({ status }) => status);
        counts.frames++;
        counts.faces += faces.length;
        counts.checked += checked.length;
        if (fields.length > 0) unmeasured += checked.filter(({ values }) => !values).length;
        const rows = faces.map(({ id, landmarks, confidence, values = {}, subject, ...maker }) => ({
          id,
          landmarks,
          confidence,
          status: maker.status ?? 'predicted',
          author: maker.author ?? run.model,
          values: { ...roundValues({ fields }, values), ...(hasNames && { subject: subject ?? undefined }) },
        }));
        const media = { path: resolve(root, name), frame, entry: entry || undefined };
        if (batch.push({ name: video.prefix + name, media, seconds, faces: rows }) === BATCH_FRAMES)
          yield batch.splice(0);
      }
    }
    if (batch.length > 0) yield batch;
  }
  const columns = [...fields.map(({ name }) => name), ...(hasNames ? ['subject'] : [])];
  const params = {
    source: { kind: 'input', total } as const,
    scheme: run.scheme,
    columns,
    out: { path: out, overwrite },
  };
  await runJob('trackTable', params, { ...context, input: input() });
  const asked = run.total ?? run.frames;
  const changed = library.value(
    'SELECT count(*) FROM run_frames JOIN frames ON frames.id = frame_id WHERE run_id = ? AND changed',
    runId,
  )!;
  const notes = [
    changed > 0 &&
      `The files of ${counted(changed, 'labelled frame')} have changed, so their labels were not used. Track again if the run is older than the change.`,
    !run.complete && `The run is unfinished: it has ${count(run.frames)} of ${counted(asked, 'frame')}.`,
    run.complete &&
      total < asked &&
      `Frames that are excluded, removed or unreadable were left out: ${count(asked - total)}.`,
    unmeasured > 0 &&
      `Checked faces that could not be measured, and whose measures are empty: ${count(unmeasured)}.`,
  ];
  return { ...counts, notes: notes.filter((note) => note !== false) };
}
