import { statSync } from 'node:fs';
import { basename, dirname, parse, resolve } from 'node:path';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { datasetName } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { mediaKind } from '../../core/records/media-kind.ts';
import { WorkerProcess } from '../jobs/worker-process.ts';
import { freeDatasetName, type DatasetRow } from './datasets.ts';
import { importDataset } from './import.ts';
import type { Library } from './library.ts';
import { trackFrames } from './runs.ts';
import { selectIds } from './selection.ts';
import { naturally } from './text-ranks.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export interface DropReport extends SkippedReport {
  datasetIds: number[];
  /** Null if every frame came with a label. */
  runId: number | null;
}

/** The dataset that a path was imported as, or a new name. Loose photos of one folder share a dataset. */
function datasetFor(library: Library, path: string): string {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const isPhoto = !isFolder && mediaKind(path) === 'image';
  const folder = isPhoto ? dirname(path) : path;
  const known = library
    .rows<DatasetRow>('SELECT * FROM datasets')
    .find(
      ({ root, source }) =>
        resolve(root, source) === folder || (root === folder && mediaKind(source) === 'image'),
    );
  const wanted = datasetName.safeParse(isFolder || isPhoto ? basename(folder) : parse(path).name);
  return known?.name ?? freeDatasetName(library, wanted.data ?? 'Dataset');
}

/** Imports what was dropped, then gives predicted labels to its unlabelled frames as they are tracked. */
export async function importDropped(
  library: Library,
  { paths, model }: TaskRequest<'drop'>,
  context: TaskContext,
): Promise<DropReport> {
  const imported = new Set<number>();
  const skipped: Skipped[] = [];
  const worker = new WorkerProcess();
  try {
    for (const path of paths.map((given) => resolve(given)).sort(naturally.compare)) {
      try {
        const request = { path, name: datasetFor(library, path), options: {} };
        const report = await importDataset(library, request, context, worker);
        imported.add(report.datasetId);
        skipped.push(...report.skipped);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        skipped.push({ file: path, reason: error.message });
      }
    }
  } finally {
    worker.close();
  }
  if (imported.size === 0) throw new InputError(skipped[0]!.reason);
  const datasetIds = [...imported];
  const ids = selectIds(library, { datasetIds, statuses: ['unlabelled'] });
  const request = { filter: { datasetIds, labelled: false }, model, options: {}, accept: true };
  const tracked = ids.length > 0 ? await trackFrames(library, request, ids, context) : undefined;
  // Each import of a dataset's part lists what the earlier ones skipped too.
  const once = new Map([...skipped, ...(tracked?.skipped ?? [])].map((entry) => [entry.file, entry]));
  return { datasetIds, runId: tracked?.run.id ?? null, ...skippedReport([...once.values()]) };
}
