import { basename, dirname, parse, resolve } from 'node:path';
import { datasetName } from '../../../contracts/library.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import { sum } from '../../../core/numbers.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { mediaKind } from '../../../core/records/media-kind.ts';
import { count, counted } from '../../../core/wording.ts';
import { realPath, statOf } from '../../../files/paths.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { WorkerProcess } from '../../jobs/worker-process.ts';
import { datasetAt, findDataset, freeDatasetName, optionsOf, type DatasetRow } from '../../store/datasets.ts';
import type { Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { naturally } from '../../store/text-ranks.ts';
import { trackFrames } from '../track/runs.ts';
import { importDataset } from './import.ts';

export interface DroppedFilesReport extends SkippedReport {
  datasetIds: number[];
  /** Null if every frame came with a label. */
  runId: number | null;
  /** Photos and frames in which the model found no face. `skipped` names them. */
  withoutFace: number;
}

/** The dataset that a path was imported as, or a new name. Loose photos of one folder share a dataset. */
function datasetFor(library: Library, path: string): string {
  const isFolder = statOf(path)?.isDirectory();
  const isPhoto = !isFolder && mediaKind(path) === 'image';
  const folder = isPhoto ? dirname(path) : path;
  const known =
    datasetAt(library, folder) ??
    library
      .rows<DatasetRow>('SELECT * FROM datasets')
      .find(({ root, source }) => mediaKind(source) === 'image' && realPath(root) === realPath(folder));
  const wanted = datasetName.safeParse(isFolder || isPhoto ? basename(folder) : parse(path).name);
  return known?.name ?? freeDatasetName(library, wanted.data ?? 'Dataset');
}

/** Pictures and folders come first, because a label file that is read with them needs no import of its own. */
function inImportOrder(paths: string[]): string[] {
  const sorted = paths.map((given) => resolve(given)).sort(naturally.compare);
  const others = new Set(sorted.filter((path) => !mediaKind(path) && !statOf(path)?.isDirectory()));
  return [...sorted.filter((path) => !others.has(path)), ...others];
}

/** A line for each photo, and one for each video, in which a run found no face. */
function framesWithoutFace(library: Library, runId: number): { frames: number; files: Skipped[] } {
  const rows = library.tuples<[name: string, frames: number, lost: number]>(
    `SELECT name, count(*), sum(NOT found) FROM run_frames JOIN frames ON frames.id = frame_id
     WHERE run_id = ? AND fault IS NULL GROUP BY dataset_id, name HAVING NOT min(found) ORDER BY dataset_id, min(position)`,
    runId,
  );
  const files = rows.map(([file, frames, lost]) => ({
    file,
    reason:
      frames === 1
        ? 'No face was found.'
        : `No face was found in ${count(lost)} of ${counted(frames, 'frame')}.`,
  }));
  return { frames: sum(rows.map((row) => row[2])), files };
}

/** Imports what was dropped, then gives predicted labels to its unlabelled frames as they are tracked. */
export async function importDroppedFiles(
  library: Library,
  { paths, model }: TaskRequest<'drop'>,
  context: TaskContext,
): Promise<DroppedFilesReport> {
  const imported = new Set<number>();
  const skipped: Skipped[] = [];
  const shared = { worker: new WorkerProcess(), labelFiles: new Set<string>() };
  try {
    for (const path of inImportOrder(paths)) {
      if (shared.labelFiles.has(realPath(path))) continue;
      try {
        const name = datasetFor(library, path);
        const request = { path, name, options: optionsOf(findDataset(library, name)) };
        const report = await importDataset(library, request, context, shared);
        imported.add(report.datasetId);
        skipped.push(...report.skipped);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        skipped.push({ file: path, reason: error.message });
      }
    }
  } finally {
    shared.worker.close();
  }
  if (imported.size === 0) throw new InputError(skipped[0]!.reason);
  const datasetIds = [...imported];
  const ids = selectIds(library, { datasetIds, statuses: ['unlabelled'] });
  const request = { filter: { datasetIds, labelled: false }, model, options: {}, accept: true };
  const tracked = ids.length > 0 ? await trackFrames(library, request, context, ids) : undefined;
  const lost = tracked && framesWithoutFace(library, tracked.run.id);
  // Each import of a dataset's part lists what the earlier ones skipped too.
  const all = [...skipped, ...(tracked?.skipped ?? []), ...(lost?.files ?? [])];
  const once = new Map(all.map((entry) => [`${entry.file}\0${entry.reason}`, entry]));
  return {
    datasetIds,
    runId: tracked?.run.id ?? null,
    withoutFace: lost?.frames ?? 0,
    ...skippedReport([...once.values()]),
  };
}
