import { existsSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { Preview, ScanResult } from '../../../contracts/import.ts';
import type { FaceJson } from '../../../contracts/library.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import { isWithin, realPath } from '../../../files/paths.ts';
import {
  LISTED_FILES,
  skippedExample,
  type SkippedReport,
  type TaskContext,
} from '../../jobs/task-context.ts';
import { runJob, WorkerCrash, type WorkerProcess } from '../../jobs/worker-process.ts';
import {
  datasetAt,
  datasetById,
  findDataset,
  optionsOf,
  skippedFiles,
  layoutsOf,
} from '../../store/datasets.ts';
import type { Library } from '../../store/library.ts';
import { countFrames, selectIds, wholeDataset } from '../../store/selection.ts';
import { facesAsJson, packFaces } from '../../store/stored-faces.ts';
import { naturally } from '../../store/text-ranks.ts';
import { checkSources } from '../sources/sources.ts';
import { Importer, sameOptions } from './importer.ts';
import { followRenamedVideos } from './renamed-videos.ts';

export interface ImportReport extends SkippedReport {
  datasetId: number;
  /** Not the name that was asked for, if the path was in the library already. */
  name: string;
  layouts: string[];
  /** Images and video frames that were read, of which `labelled` came with landmarks. */
  images: number;
  labelled: number;
  /** Frames that came with a model's unchecked prediction, which does not count as a label. */
  predicted: number;
  subjects: number;
  /** Frames that the dataset did not have. */
  added: number;
  /** Frames whose label was updated because their label file had changed. */
  updated: number;
  /** Frames whose label file has changed, but whose correction stays current. */
  kept: number;
  missing: number;
  changed: number;
}

/** A partial scan adds its frames at the end. This moves them to their places in the order of names. */
async function sortPositions(library: Library, datasetId: number, { signal }: TaskContext): Promise<void> {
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

/** One folder is one dataset, so that no picture can be in a training set and a test set under two names. */
function withExistingDataset(library: Library, request: TaskRequest<'import'>): TaskRequest<'import'> {
  const named = findDataset(library, request.name);
  const known = named ?? datasetAt(library, request.path);
  if (!known) return request;
  const options = optionsOf(known);
  if (!named && !sameOptions(request.options, {}) && !sameOptions(request.options, options)) {
    throw new InputError(
      `${request.path} is in the library already, as "${known.name}". Import it under that name to change its options.`,
    );
  }
  const [root, real] = [realPath(known.root), realPath(resolve(request.path))];
  const throughLink = !isWithin(known.root, resolve(request.path)) && isWithin(root, real);
  const path = throughLink ? join(known.root, relative(root, real)) : request.path;
  return named ? { ...request, path } : { ...request, path, name: known.name, options };
}

/** A folder of several databases is always scanned whole, since only that keeps their subjects' names apart. */
function pathToScan(library: Library, { path, name }: TaskRequest<'import'>): string {
  const known = findDataset(library, name);
  const mixed = known?.source === '' && layoutsOf(known).length > 1;
  return mixed && resolve(path).startsWith(known.root + sep) && existsSync(path) ? known.root : path;
}

/** After a crash the scan starts over. A file that has caused two crashes is skipped. */
async function scanInto(
  library: Library,
  request: TaskRequest<'import'>,
  context: TaskContext,
  worker?: WorkerProcess,
): Promise<ScanResult & { importer: Importer }> {
  const run = worker?.run.bind(worker) ?? runJob;
  const suspects = new Set<string>();
  const passOver: string[] = [];
  for (;;) {
    const importer = new Importer(library, request);
    const params = { path: request.path, options: importer.options, passOver };
    try {
      const result = await run('scan', params, { ...context, onRows: (rows) => importer.store(rows) });
      return { ...result, importer };
    } catch (error) {
      const file = error instanceof WorkerCrash ? error.files.at(-1) : undefined;
      if (file === undefined || passOver.includes(file)) throw error;
      if (suspects.has(file)) passOver.push(file);
      suspects.add(file);
    }
  }
}

/**
 * Many small imports can share one `worker`. Label files that were read from outside the path are added to
 * `labelFiles`.
 */
export async function importDataset(
  library: Library,
  asked: TaskRequest<'import'>,
  context: TaskContext,
  shared?: { worker: WorkerProcess; labelFiles: Set<string> },
): Promise<ImportReport> {
  const request = withExistingDataset(library, asked);
  const known = findDataset(library, request.name);
  if (known) await followRenamedVideos(library, known, resolve(request.path));
  const { importer, layouts, labelFiles } = await scanInto(
    library,
    { ...request, path: pathToScan(library, request) },
    context,
    shared?.worker,
  );
  for (const file of labelFiles) shared?.labelFiles.add(realPath(file));
  const { datasetId } = importer;
  if (datasetId === undefined) {
    const why = skippedExample(importer.unstored);
    throw new InputError(`${request.path} holds no image or video that can be read.${why}`);
  }
  const filter = wholeDataset(datasetId);
  if (importer.whole) {
    const unmet = selectIds(library, filter).filter((id) => !importer.wasScanned(id));
    // Left at their old positions, they would fall between the frames of other videos, and cut those into pieces.
    await library.writeEach(unmet, (id) => importer.moveToEnd(id));
    await checkSources(library, unmet, context);
  }
  if (!importer.whole && importer.counts.added > 0) await sortPositions(library, datasetId, context);
  const earlier = importer.whole ? [] : layoutsOf(datasetById(library, datasetId));
  library.change(
    // New options are stored last, so that an import that starts over still sees that they have changed.
    'UPDATE datasets SET options = ?, layouts = ?, imported_at = ? WHERE id = ?',
    JSON.stringify(importer.options),
    JSON.stringify([...new Set([...earlier, ...layouts])]),
    importer.wasUnfinished && !importer.whole ? null : Date.now(),
    datasetId,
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

const SAMPLES = 6;
const MAX_SIDE = 480;

export interface ImportPreview extends Omit<Preview, 'samples'> {
  samples: {
    name: string;
    subject: string | null;
    sequence: string | null;
    faces: FaceJson[];
    /** The size is the upright original's, which the points refer to. */
    picture: { url: string; width: number; height: number; pixelAspect?: number };
  }[];
}

/** What importing a path would find. Nothing is stored. */
export async function previewImport(
  path: string,
  options: ScanOptions,
  signal?: AbortSignal,
): Promise<ImportPreview> {
  const params = { path, options, samples: SAMPLES, maxSide: MAX_SIDE };
  const { samples, ...preview } = await runJob('preview', params, { signal });
  return {
    ...preview,
    samples: samples.map(({ frame, picture: { bytes, contentType, ...size } }) => ({
      name: frame.name,
      subject: frame.subject ?? null,
      sequence: frame.sequence ?? null,
      faces: facesAsJson(packFaces(frame.faces)),
      picture: { url: `data:${contentType};base64,${Buffer.from(bytes).toString('base64')}`, ...size },
    })),
  };
}
