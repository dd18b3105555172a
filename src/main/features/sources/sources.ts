import { open, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { crc32 } from 'node:zlib';
import pMap from 'p-map';
import type { FrameFilter } from '../../../contracts/library.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { sampledSpans } from '../../../core/records/sampled-spans.ts';
import { counted } from '../../../core/wording.ts';
import { namesIn, statOf } from '../../../files/paths.ts';
import type { ProgressWatcher, TaskContext } from '../../jobs/task-context.ts';
import { datasetById } from '../../store/datasets.ts';
import { frameById, joinedFrame, mediaOf, type FrameRow, type JoinedFrame } from '../../store/frames.ts';
import { batches, type Library } from '../../store/library.ts';
import { countFrames, selectIds, wholeDataset } from '../../store/selection.ts';

/** How many frames are looked for to tell whether a folder holds a dataset. */
const SAMPLED_FRAMES = 200;

export interface FileState {
  bytes: number;
  modifiedMs: number;
  /** Absent if the file's size and time gave no reason to read it. */
  checksum?: number;
}

export interface SourceReport {
  frames: number;
  missing: number;
  changed: number;
  broken: number;
}

async function checksumOf(path: string, size: number): Promise<number> {
  await using file = await open(path);
  let checksum = 0;
  for (const [position, length] of sampledSpans(size)) {
    const { buffer } = await file.read(Buffer.alloc(length), 0, length, position);
    checksum = crc32(buffer, checksum);
  }
  return checksum;
}

function sameSizeAndTime(frame: FrameRow, stamp: FileState): boolean {
  return frame.bytes === stamp.bytes && Math.abs(frame.modified_ms - stamp.modifiedMs) < 1;
}

/** The file is not read if its size and time are what all its `known` frames have. */
export async function readFileState(path: string, known?: FrameRow[]): Promise<FileState | undefined> {
  try {
    const stats = await stat(path);
    if (!stats.isFile()) return undefined;
    const stamp = { bytes: stats.size, modifiedMs: stats.mtimeMs };
    return known?.every((frame) => sameSizeAndTime(frame, stamp))
      ? stamp
      : { ...stamp, checksum: await checksumOf(path, stats.size) };
  } catch {
    return undefined;
  }
}

function sameContent(frame: FrameRow, stamp: FileState): boolean {
  if (stamp.checksum === undefined || frame.checksum === null) return sameSizeAndTime(frame, stamp);
  return frame.bytes === stamp.bytes && frame.checksum === stamp.checksum;
}

function needsUpdate(frame: FrameRow, stamp: FileState | undefined): boolean {
  if (!stamp) return !frame.missing;
  return Boolean(frame.missing) || !sameSizeAndTime(frame, stamp) || !sameContent(frame, stamp);
}

/** Records what a frame's file is like now; undefined if it is gone. */
export function recordFileState(library: Library, frame: FrameRow, stamp: FileState | undefined): void {
  if (!needsUpdate(frame, stamp)) return;
  const { id } = frame;
  library.run('UPDATE frames SET missing = :missing WHERE id = :id AND missing != :missing', {
    missing: Number(!stamp),
    id,
  });
  if (!stamp) return;
  library.run('UPDATE frames SET modified_ms = ? WHERE id = ?', stamp.modifiedMs, id);
  if (sameContent(frame, stamp)) return;
  // The `changed` flag is cleared when the file that was labelled comes back.
  library.run(
    `UPDATE frames SET bytes = :bytes, checksum = :checksum, labelled_checksum = iif(changed, labelled_checksum, checksum),
       changed = label_id IS NOT NULL AND NOT (changed AND coalesce(labelled_checksum = :checksum, 0)),
       fault = NULL, digest = NULL, perceptual_hash = NULL
     WHERE id = :id AND NOT (bytes = :bytes AND coalesce(checksum = :checksum, 0))`,
    { bytes: stamp.bytes, checksum: stamp.checksum ?? null, id },
  );
}

/**
 * Records why a picture could not be read, or with null that it could. A file that is not there is missing
 * rather than broken. Returns whether it is missing.
 */
export function recordFault(library: Library, frameId: number, fault: string | null): boolean {
  const frame = fault === null ? undefined : joinedFrame(library, frameId);
  if (frame && !statOf(mediaOf(frame).path)?.isFile()) {
    recordFileState(library, frame, undefined);
    return true;
  }
  library.run(
    'UPDATE frames SET fault = :fault, missing = 0 WHERE id = :frameId AND (fault IS NOT :fault OR missing)',
    { fault, frameId },
  );
  return false;
}

/** Returns the frame after recording the current state of its file. */
export async function checkedFrame(library: Library, id: number): Promise<JoinedFrame> {
  const frame = frameById(library, id);
  const stamp = await readFileState(mediaOf(frame).path, [frame]);
  if (!needsUpdate(frame, stamp)) return frame;
  library.write(() => recordFileState(library, frame, stamp));
  return frameById(library, id);
}

/**
 * Brings the frames' missing and changed flags up to date. Under a new `root` every file is read, since equal sizes and
 * times prove less there.
 */
export async function checkSources(
  library: Library,
  ids: readonly number[],
  { signal, onProgress }: ProgressWatcher,
  root?: string,
): Promise<void> {
  let done = 0;
  for (const batch of batches(ids)) {
    signal.throwIfAborted();
    const frames = batch.flatMap((id) => joinedFrame(library, id) ?? []);
    const pathOf = (frame: JoinedFrame): string => resolve(root ?? frame.root, frame.name);
    const files = Map.groupBy(frames, pathOf);
    const stamps = new Map<string, FileState | undefined>();
    const read = async ([path, known]: [string, JoinedFrame[]]): Promise<unknown> =>
      stamps.set(path, await readFileState(path, root ? undefined : known));
    await pMap(files, read, { concurrency: 16 });
    const outdated = frames.filter((frame) => needsUpdate(frame, stamps.get(pathOf(frame))));
    if (outdated.length)
      library.write(() =>
        outdated.forEach((frame) => recordFileState(library, frame, stamps.get(pathOf(frame)))),
      );
    onProgress({ step: 'Checking files', done: (done += batch.length), total: ids.length });
  }
}

/** Looks for some of the frames' files under `root`. */
function sampleFileStates(
  library: Library,
  ids: readonly number[],
  root: string,
): Promise<(FileState | undefined)[]> {
  const stride = Math.ceil(ids.length / SAMPLED_FRAMES);
  const sample = ids.filter((_, i) => i % stride === 0);
  return Promise.all(sample.map((id) => readFileState(resolve(root, frameById(library, id).name), [])));
}

/**
 * Clears the flag of missing frames whose folder is back. A dataset is checked in full only if a sample of its files
 * exists.
 */
export async function recoverMissing(library: Library): Promise<void> {
  if (library.readOnly) return;
  const quiet = { signal: new AbortController().signal, onProgress: (): void => {} };
  for (const datasetId of library.values('SELECT id FROM datasets')) {
    const ids = selectIds(library, { datasetIds: [datasetId], missing: true, excluded: 'show' });
    const stamps = await sampleFileStates(library, ids, datasetById(library, datasetId).root);
    if (stamps.some(Boolean)) await checkSources(library, ids, quiet);
  }
}

/** Looks at the files of a selection's labels, and lists those that have changed and so are left out. */
export async function changedSinceLabelling(
  library: Library,
  filter: FrameFilter,
  watcher: ProgressWatcher,
): Promise<Skipped[]> {
  const changed = { ...filter, labelled: undefined, changed: true };
  await checkSources(library, selectIds(library, changed), watcher);
  await checkSources(library, selectIds(library, { ...filter, labelled: true }), watcher);
  const files = new Set(selectIds(library, changed).map((id) => frameById(library, id).name));
  const reason = 'It has changed since it was labelled. Check the label and approve it to use it again.';
  return Array.from(files, (file) => ({ file, reason }));
}

export function sourceReport(library: Library, filter: TaskRequest<'check'>['filter']): SourceReport {
  const count = (flag: object): number => countFrames(library, { ...filter, ...flag });
  return {
    frames: count({}),
    missing: count({ missing: true }),
    changed: count({ changed: true }),
    broken: count({ broken: true }),
  };
}

export async function relinkDataset(
  library: Library,
  request: TaskRequest<'relink'>,
  context: TaskContext,
): Promise<SourceReport> {
  const dataset = datasetById(library, request.datasetId);
  const root = resolve(request.root);
  const filter = wholeDataset(dataset.id);
  const ids = selectIds(library, filter);
  if (ids.length > 0 && !(await sampleFileStates(library, ids, root)).some(Boolean)) {
    const { name } = frameById(library, ids[0]!);
    throw new InputError(`${root} does not hold the files of "${dataset.name}", such as ${name}.`);
  }
  await checkSources(library, ids, context, root);
  library.change('UPDATE datasets SET root = ? WHERE id = ?', root, dataset.id);
  return sourceReport(library, filter);
}

/**
 * Runs `work` on frames whose flags are up to date, and fails if their files go away. Files that were missing
 * from the start are only skipped, unless they are all there is, or are what a resumed job is waiting for.
 */
export async function failIfSourcesGoMissing<Result>(
  library: Library,
  { ids, resumed }: { ids: readonly number[]; resumed: boolean },
  context: TaskContext,
  work: () => Promise<Result>,
): Promise<Result> {
  const missing = (): number[] =>
    library.values(
      'SELECT frames.id FROM json_each(?) CROSS JOIN frames ON frames.id = value WHERE missing',
      JSON.stringify(ids),
    );
  const pathOf = (id: number): string => mediaOf(frameById(library, id)).path;
  // A disk that is not mounted may leave an empty folder.
  const folderIsGone = (id: number): boolean => namesIn(dirname(pathOf(id))).length === 0;
  const before = new Set(missing());
  const requireSources = (): void => {
    const now = missing();
    const lost = now.find(
      (id) => !before.has(id) || now.length === ids.length || (resumed && folderIsGone(id)),
    );
    if (lost === undefined) return;
    throw new InputError(
      `The files of ${counted(now.length, 'frame')} are missing, such as ${pathOf(lost)}. ` +
        `Bring them back or relink their dataset, then resume job ${context.jobId}.`,
    );
  };
  if (before.size === ids.length) requireSources();
  const result = await work().catch(async (error: unknown) => {
    if (!(error instanceof InputError) || context.signal.aborted) throw error;
    // The worker stops at the first file that has gone, so the others are not flagged yet.
    await checkSources(library, ids, context);
    if (missing().length > before.size) requireSources();
    throw error;
  });
  requireSources();
  return result;
}
