import { existsSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import { runJob, WorkerCrash, type WorkerProcess } from '../jobs/worker-process.ts';
import { datasetById, findDataset, skippedFiles } from './datasets.ts';
import { Importer } from './importer.ts';
import type { Library } from './library.ts';
import { countFrames, selectIds } from './selection.ts';
import { naturally } from './text-ranks.ts';
import { checkSources } from './sources.ts';
import { LISTED_FILES, type SkippedReport, type TaskContext } from './task.ts';

export interface ImportReport extends SkippedReport {
  datasetId: number;
  name: string;
  layouts: string[];
  /** Images and video frames that were read, of which `labelled` came with landmarks. */
  images: number;
  labelled: number;
  subjects: number;
  /** Frames that the dataset did not have. */
  added: number;
  /** Frames whose label file has changed, and whose label followed. */
  updated: number;
  /** Frames whose label file has changed, but whose correction stays current. */
  kept: number;
  missing: number;
  changed: number;
}

/** Moves the frames that a scan of a part added at the end to their places by name. */
async function putInOrder(library: Library, datasetId: number, { signal }: TaskContext): Promise<void> {
  const rows = library.tuples<[id: number, name: string, position: number]>(
    'SELECT id, name, position FROM frames WHERE dataset_id = ? ORDER BY position, id',
    datasetId,
  );
  const moved = rows
    .sort((a, b) => naturally.compare(a[1], b[1]))
    .flatMap(([id, , position], place) => (position === place ? [] : [[place, id]]));
  await library.writeEach(
    moved,
    (move) => library.run('UPDATE frames SET position = ? WHERE id = ?', move),
    signal,
  );
}

/** In a folder of several databases, only a scan of all of it names each one's subjects apart. */
function pathToScan(library: Library, { path, name }: TaskRequest<'import'>): string {
  const known = findDataset(library, name);
  const mixed = known?.source === '' && (JSON.parse(known.layouts) as string[]).length > 1;
  return mixed && resolve(path).startsWith(known.root + sep) && existsSync(path) ? known.root : path;
}

/** Starts over after a crash on a file, and passes over a file that has caused two. */
async function scanInto(
  library: Library,
  request: TaskRequest<'import'>,
  context: TaskContext,
  worker?: WorkerProcess,
): Promise<{ importer: Importer; layouts: string[] }> {
  const run = worker?.run.bind(worker) ?? runJob;
  const suspects = new Set<string>();
  const passOver: string[] = [];
  for (;;) {
    const importer = new Importer(library, request);
    const params = { path: request.path, options: importer.options, passOver };
    try {
      const { layouts } = await run('scan', params, { ...context, onRows: (rows) => importer.store(rows) });
      return { importer, layouts };
    } catch (error) {
      const file = error instanceof WorkerCrash ? error.files.at(-1) : undefined;
      if (file === undefined || passOver.includes(file)) throw error;
      if (suspects.has(file)) passOver.push(file);
      suspects.add(file);
    }
  }
}

/** Many small imports can share one `worker`. */
export async function importDataset(
  library: Library,
  request: TaskRequest<'import'>,
  context: TaskContext,
  worker?: WorkerProcess,
): Promise<ImportReport> {
  const { importer, layouts } = await scanInto(
    library,
    { ...request, path: pathToScan(library, request) },
    context,
    worker,
  );
  const { datasetId } = importer;
  if (datasetId === undefined) {
    const [first] = importer.unstored;
    const why = first ? ` Skipped ${importer.unstored.length}, such as ${first.file}: ${first.reason}` : '';
    throw new InputError(`${request.path} holds no image or video that can be read.${why}`);
  }
  const filter = { datasetIds: [datasetId], excluded: 'show' as const };
  if (importer.whole) {
    const unmet = selectIds(library, filter).filter((id) => !importer.hasMet(id));
    await checkSources(library, unmet, context);
  }
  if (!importer.whole && importer.counts.added > 0) await putInOrder(library, datasetId, context);
  const earlier = importer.whole ? [] : (JSON.parse(datasetById(library, datasetId).layouts) as string[]);
  library.write(() =>
    library.run(
      'UPDATE datasets SET layouts = ?, imported_at = ? WHERE id = ?',
      JSON.stringify([...new Set([...earlier, ...layouts])]),
      Date.now(),
      datasetId,
    ),
  );
  const skipped = skippedFiles(library, datasetId, { offset: 0, limit: LISTED_FILES });
  return {
    datasetId,
    name: request.name,
    layouts,
    ...importer.counts,
    subjects: importer.subjects.size,
    missing: countFrames(library, { ...filter, missing: true }),
    changed: countFrames(library, { ...filter, changed: true }),
    skippedCount: skipped.total,
    skipped: skipped.files,
  };
}
