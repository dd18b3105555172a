import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { ScannedFrame, ScanRow } from '../../contracts/file-jobs.ts';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import type { ScanOptions } from '../../core/records/scan-options.ts';
import { mediaKind } from '../../formats/media/media-kind.ts';
import { runJob, type WorkerProcess } from '../jobs/worker-process.ts';
import { datasetById, findDataset, setTerms, skippedFiles } from './datasets.ts';
import type { FrameRow } from './frames.ts';
import { addVersion, clearChanged, currentLabel, hasLandmarks, makeCurrent } from './labels.ts';
import type { Library } from './library.ts';
import { countFrames, selectIds } from './selection.ts';
import { naturally } from './sorting.ts';
import { checkSources, noteSource } from './sources.ts';
import { packFaces } from './stored-faces.ts';
import { subjectFor } from './subjects.ts';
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

/** Stores what one scan finds. Storing a frame again changes nothing, so an import resumes by starting over. */
export class Importer {
  readonly options: ScanOptions;
  readonly counts = { images: 0, labelled: 0, added: 0, updated: 0, kept: 0 };
  /** For each frame met, whether it came with faces. */
  readonly met = new Map<number, boolean>();
  readonly subjects = new Set<number>();
  datasetId: number | undefined;
  /** Skipped before any frame was found; a folder without frames makes no dataset. */
  readonly unstored: Skipped[] = [];
  private readonly library: Library;
  private readonly request: TaskRequest<'import'>;
  private root = '';
  /** Scanning all of a dataset puts its frames in order again; scanning a part adds to its end. */
  whole = true;
  private position = 0;

  constructor(library: Library, request: TaskRequest<'import'>) {
    this.library = library;
    this.request = request;
    const last = JSON.parse(findDataset(library, request.name)?.options ?? '{}') as ScanOptions;
    const given = Object.entries(request.options).filter(([, value]) => value !== undefined);
    this.options = { ...last, ...Object.fromEntries(given) };
  }

  store(rows: readonly ScanRow[]): void {
    const { library } = this;
    for (const row of rows) if ('skipped' in row) this.unstored.push(row.skipped);
    const frames = rows.flatMap((row) => ('frame' in row ? [row.frame] : []));
    if (this.datasetId === undefined && frames.length === 0) return;
    library.write(() => {
      const datasetId = (this.datasetId ??= this.begin(frames[0]!));
      for (const frame of frames) this.storeFrame(datasetId, frame);
      for (const { file, reason } of this.unstored.splice(0)) {
        const name = this.nameOf(resolve(this.root, file)) || file;
        library.run('INSERT INTO skipped_files VALUES (?, ?, ?)', datasetId, name, reason);
      }
    });
  }

  private nameOf(path: string): string {
    return relative(this.root, path).replaceAll(sep, '/');
  }

  private begin(first: ScannedFrame): number {
    const { library } = this;
    const { name, path } = this.request;
    const known = findDataset(library, name);
    // An annotation file may name pictures outside its own folder, so only a frame tells the scan's root.
    const scanned = resolve(first.media.path, ...first.name.split('/').map(() => '..'));
    this.root = known?.root ?? scanned;
    const source = this.nameOf(path);
    // A dataset that began as one photo may have been given others since.
    this.whole = !known || source === '' || (source === known.source && mediaKind(source) !== 'image');
    const part = this.nameOf(scanned);
    if (!this.whole && (part.split('/')[0] === '..' || isAbsolute(part))) {
      throw new InputError(
        `Dataset "${name}" is in ${this.root}. Relink it if it has moved, or choose another name.`,
      );
    }
    const id = library.value(
      `INSERT INTO datasets (name, root, source, options) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET source = excluded.source, options = excluded.options, imported_at = NULL RETURNING id`,
      [name, this.root, this.whole ? source : known!.source, JSON.stringify(this.options)],
    )!;
    if (this.request.terms !== undefined) setTerms(library, id, this.request.terms);
    if (this.whole) library.run('DELETE FROM skipped_files WHERE dataset_id = ?', id);
    else
      this.position = 1 + (library.value('SELECT max(position) FROM frames WHERE dataset_id = ?', id) ?? -1);
    return id;
  }

  private storeFrame(datasetId: number, frame: ScannedFrame): void {
    const { library, counts } = this;
    const name = this.nameOf(frame.media.path);
    const key = [datasetId, name, frame.media.frame ?? -1, frame.media.entry ?? ''];
    const byKey = 'WHERE dataset_id = ? AND name = ? AND video_frame = ? AND entry = ?';
    const known = library.row<FrameRow>(`SELECT * FROM frames ${byKey}`, ...key);
    // A scan of a part sees fewer folders, and so may not know whose frame it is.
    const settled = known && (known.reassigned || !this.whole);
    const subject = frame.subject && !settled ? subjectFor(library, datasetId, frame.subject) : undefined;
    if (!known && (subject?.removed || library.value(`SELECT 1 FROM removed_frames ${byKey}`, ...key))) {
      this.unstored.push({ file: name, reason: 'Its subject was removed from the library.' });
      return;
    }
    const subjectId = known && (settled || subject?.removed) ? known.subject_id : (subject?.id ?? null);
    const details = [
      subjectId,
      frame.sequence ?? null,
      frame.metadata ? JSON.stringify(frame.metadata) : null,
    ];
    const id =
      known?.id ??
      library.insert(
        `INSERT INTO frames (dataset_id, name, video_frame, entry, position, subject_id, sequence, metadata, bytes, modified_ms, checksum)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        [...key, this.position++, ...details, frame.bytes, frame.modifiedMs, frame.checksum ?? null],
      );
    const metWithFaces = this.met.get(id);
    if (metWithFaces) {
      if (frame.faces.length)
        this.unstored.push({ file: name, reason: 'It is labelled twice; the first label was read.' });
      return;
    }
    if (metWithFaces === undefined) {
      counts.images++;
      if (known) this.refresh(known, frame, details);
      else counts.added++;
    }
    this.met.set(id, frame.faces.length > 0);
    if (subjectId) this.subjects.add(subjectId);
    if (hasLandmarks(frame.faces)) counts.labelled++;
    if (frame.faces.length > 0) this.storeLabel(id, frame, known);
  }

  private refresh(known: FrameRow, frame: ScannedFrame, details: unknown[]): void {
    noteSource(this.library, known, frame);
    if (!this.whole) return;
    const now = [this.position++, ...details];
    const before = [known.position, known.subject_id, known.sequence, known.metadata];
    if (now.every((value, i) => value === before[i])) return;
    this.library.run(
      'UPDATE frames SET position = ?, subject_id = ?, sequence = ?, metadata = ? WHERE id = ?',
      ...now,
      known.id,
    );
  }

  private storeLabel(id: number, frame: ScannedFrame, known: FrameRow | undefined): void {
    const { library } = this;
    const faces = packFaces(frame.faces);
    const lastImported = `SELECT faces FROM labels WHERE frame_id = ? AND action = 'import' ORDER BY id DESC LIMIT 1`;
    if (known && library.value<Buffer>(lastImported, id)?.equals(faces)) return;
    const labelId = addVersion(library, id, { kind: 'imported', action: 'import', faces });
    if (known && currentLabel(library, id)?.uid) {
      this.counts.kept++;
      return;
    }
    makeCurrent(library, id, labelId, 'imported', frame.faces);
    if (!known) return;
    clearChanged(library, id);
    this.counts.updated++;
  }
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

/** Many small imports can share one `worker`. */
export async function importDataset(
  library: Library,
  request: TaskRequest<'import'>,
  context: TaskContext,
  worker?: WorkerProcess,
): Promise<ImportReport> {
  request = { ...request, path: pathToScan(library, request) };
  const importer = new Importer(library, request);
  const { layouts } = await (worker?.run.bind(worker) ?? runJob)(
    'scan',
    { path: request.path, options: importer.options },
    { ...context, onRows: (rows) => importer.store(rows) },
  );
  const { datasetId } = importer;
  if (datasetId === undefined) {
    const [first] = importer.unstored;
    const why = first ? ` Skipped ${importer.unstored.length}, such as ${first.file}: ${first.reason}` : '';
    throw new InputError(`${request.path} holds no image or video that can be read.${why}`);
  }
  const filter = { datasetIds: [datasetId], excluded: 'show' as const };
  if (importer.whole) {
    const unmet = selectIds(library, filter).filter((id) => !importer.met.has(id));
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
