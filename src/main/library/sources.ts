import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import pMap from 'p-map';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import { datasetById } from './datasets.ts';
import { frameById, joinedFrame, mediaOf, type FrameRow, type JoinedFrame } from './frames.ts';
import { batches, type Library } from './library.ts';
import { countFrames, selectIds } from './selection.ts';
import type { TaskContext } from './task.ts';

/** How many frames are looked for before a new root is believed. */
const RELINK_SAMPLE = 200;

export interface Stamp {
  bytes: number;
  modifiedMs: number;
}

export interface SourceReport {
  frames: number;
  missing: number;
  changed: number;
  broken: number;
}

async function stampOf(path: string): Promise<Stamp | undefined> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? { bytes: stats.size, modifiedMs: stats.mtimeMs } : undefined;
}

function sameFile(frame: FrameRow, stamp: Stamp): boolean {
  return frame.bytes === stamp.bytes && Math.abs(frame.modified_ms - stamp.modifiedMs) < 1;
}

function isNews(frame: FrameRow, stamp: Stamp | undefined): boolean {
  return stamp ? Boolean(frame.missing) || !sameFile(frame, stamp) : !frame.missing;
}

/** Records what a frame's file is like now; undefined if it is gone. */
export function noteSource(library: Library, frame: FrameRow, stamp: Stamp | undefined): void {
  if (!isNews(frame, stamp)) return;
  library.run('UPDATE frames SET missing = ? WHERE id = ?', Number(!stamp), frame.id);
  if (!stamp || sameFile(frame, stamp)) return;
  library.run(
    `UPDATE frames SET bytes = ?, modified_ms = ?, changed = label_id IS NOT NULL,
       fault = NULL, digest = NULL, perceptual_hash = NULL WHERE id = ?`,
    [stamp.bytes, stamp.modifiedMs, frame.id],
  );
}

/** Records why a picture could not be read, or with null that it could. */
export function noteFault(library: Library, frameId: number, fault: string | null): void {
  library.run(
    'UPDATE frames SET fault = :fault WHERE id = :frameId AND fault IS NOT :fault AND NOT missing',
    { fault, frameId },
  );
}

/** The frame, after a look at its file. */
export async function checkedFrame(library: Library, id: number): Promise<JoinedFrame> {
  const frame = frameById(library, id);
  const stamp = await stampOf(mediaOf(frame).path);
  if (!isNews(frame, stamp)) return frame;
  library.write(() => noteSource(library, frame, stamp));
  return frameById(library, id);
}

type Watcher = Pick<TaskContext, 'signal' | 'onProgress'>;

async function visitFiles(
  library: Library,
  ids: readonly number[],
  { signal, onProgress }: Watcher,
  visit: (frame: JoinedFrame, stamp: Stamp | undefined) => void,
  root?: string,
): Promise<void> {
  let done = 0;
  for (const batch of batches(ids)) {
    signal.throwIfAborted();
    const frames = batch.flatMap((id) => joinedFrame(library, id) ?? []);
    const pathOf = (frame: JoinedFrame): string => resolve(root ?? frame.root, frame.name);
    const stamps = new Map(
      await pMap(new Set(frames.map(pathOf)), async (path) => [path, await stampOf(path)] as const, {
        concurrency: 16,
      }),
    );
    const news = frames.filter((frame) => isNews(frame, stamps.get(pathOf(frame))));
    if (news.length) library.write(() => news.forEach((frame) => visit(frame, stamps.get(pathOf(frame)))));
    onProgress({ step: 'Checking files', done: (done += batch.length), total: ids.length });
  }
}

/** Brings the frames' missing and changed flags up to date. */
export function checkSources(library: Library, ids: readonly number[], watcher: Watcher): Promise<void> {
  return visitFiles(library, ids, watcher, (frame, stamp) => noteSource(library, frame, stamp));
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
  const filter = { datasetIds: [dataset.id], excluded: 'show' as const };
  const ids = selectIds(library, filter);
  const stride = Math.ceil(ids.length / RELINK_SAMPLE);
  const names = ids.filter((_, i) => i % stride === 0).map((id) => frameById(library, id).name);
  const stamps = await Promise.all(names.map((name) => stampOf(resolve(root, name))));
  if (!stamps.some(Boolean)) {
    throw new InputError(`${root} does not hold the files of "${dataset.name}", such as ${names[0]}.`);
  }
  // Copying gives files new times, so here only another size counts as a change.
  const visit = (frame: JoinedFrame, stamp: Stamp | undefined): void => {
    if (stamp?.bytes !== frame.bytes) return noteSource(library, frame, stamp);
    library.run('UPDATE frames SET modified_ms = ?, missing = 0 WHERE id = ?', stamp.modifiedMs, frame.id);
  };
  await visitFiles(library, ids, context, visit, root);
  library.write(() => library.run('UPDATE datasets SET root = ? WHERE id = ?', root, dataset.id));
  return sourceReport(library, filter);
}
