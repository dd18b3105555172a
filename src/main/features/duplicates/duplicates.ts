import type { Page } from '../../../contracts/library.ts';
import type { Fingerprint } from '../../../contracts/media.ts';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { crashingFiles } from '../../jobs/crashing-files.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import { runJob } from '../../jobs/worker-process.ts';
import {
  crashingFrames,
  frameSummary,
  jobFrames,
  joinedFrame,
  mediaOf,
  requireFrames,
  eachFrameRow,
  framesWhere,
  type FrameSummary,
} from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { checkSources, recordFault, sourceReport, type SourceReport } from '../sources/sources.ts';
import { groupCopies } from './copies.ts';

const LISTED_FRAMES = 100;
const UNREAD = `NOT missing AND
  (digest IS NULL OR fault IS NOT NULL OR frames.id NOT IN (SELECT frame_id FROM frame_miniatures))`;

export interface DuplicateGroup {
  /** Whether all its frames have the same pixels. */
  exact: boolean;
  size: number;
  /** Only the first `LISTED_FRAMES` are listed. */
  frames: FrameSummary[];
}

export interface DuplicateReport extends SkippedReport {
  frames: number;
  groups: number;
}

/** Reads the pictures that have no fingerprint yet, and notes which of them are broken. */
async function fingerprintFrames(
  library: Library,
  ids: readonly number[],
  context: TaskContext,
): Promise<Skipped[]> {
  const fatal = crashingFrames(library);
  const unread = async (among: readonly number[]): Promise<number[]> =>
    (await framesWhere(library, among, UNREAD)).filter((id) => !fatal.has(id));
  const wanted = await unread(ids);
  if (wanted.length === 0) return [];
  const store = ({ id, digest, perceptualHash, miniature }: Fingerprint): void => {
    const hash = Buffer.alloc(8);
    hash.writeBigUInt64LE(perceptualHash);
    library.run('UPDATE frames SET digest = ?, perceptual_hash = ? WHERE id = ?', digest, hash, id);
    library.run(
      'INSERT OR REPLACE INTO frame_miniatures SELECT id, ? FROM frames WHERE id = ?',
      miniature,
      id,
    );
    recordFault(library, id, null);
  };
  const { source, input } = jobFrames(library, wanted, () => null);
  const onRows = (rows: Fingerprint[]): void => library.write(() => rows.forEach(store));
  const { skipped } = await runJob('fingerprint', { source }, { ...context, input, onRows });
  const reasons = new Map(skipped.map(({ file, reason }) => [file, reason]));
  await library.writeEach(await unread(wanted), (id) => {
    const frame = joinedFrame(library, id);
    const reason = frame && reasons.get(mediaOf(frame).path);
    recordFault(library, id, reason ?? 'The picture cannot be read.');
  });
  return skipped;
}

export async function checkFrames(
  library: Library,
  { filter, decode }: TaskRequest<'check'>,
  context: TaskContext,
): Promise<SourceReport> {
  const ids = requireFrames(library, filter);
  await checkSources(library, ids, context);
  if (decode) await fingerprintFrames(library, ids, context);
  return sourceReport(library, filter);
}

/** Replaces the list of duplicates with those within a selection. */
export async function findDuplicates(
  library: Library,
  { filter, distance }: TaskRequest<'duplicates'>,
  context: TaskContext,
): Promise<DuplicateReport> {
  const ids = requireFrames(library, filter);
  await checkSources(library, ids, context);
  const skipped = await fingerprintFrames(library, ids, context);
  context.onProgress({ step: 'Matching pictures', done: 0 });
  const read = await framesWhere(library, ids, 'NOT missing AND digest IS NOT NULL');
  const copies = await groupCopies(library, read, { distance, signal: context.signal });
  const places = new Map<number, { video: string; sequence: string }>();
  const columns = `frames.id, iif(video_frame >= 0, dataset_id || '/' || name, 'still ' || frames.id),
    concat_ws('/', dataset_id, subject_id, sequence)`;
  await eachFrameRow<[number, string, string]>(
    library,
    copies.flat(),
    { columns },
    (_, id, video, sequence) => places.set(id, { video, sequence }),
  );
  const spans = (group: number[], place: 'video' | 'sequence'): boolean =>
    group.some((id) => places.get(id)?.[place] !== places.get(group[0]!)?.[place]);
  // Copies within one video are expected and not listed. Copies within one sequence are listed last.
  const groups = [
    ...copies.filter((group) => spans(group, 'sequence')),
    ...copies.filter((group) => !spans(group, 'sequence') && spans(group, 'video')),
  ];
  const members = groups.flatMap((group, rank) => group.map((id) => [rank, id]));
  library.change('DELETE FROM duplicates');
  const add = 'INSERT OR REPLACE INTO duplicates SELECT id, ? FROM frames WHERE id = ?';
  await library.writeEach(members, (member) => library.run(add, ...member), context.signal);
  return {
    frames: read.length,
    groups: groups.length,
    ...skippedReport([...crashingFiles(library, ids), ...skipped]),
  };
}

/** What the last search found. */
export function listDuplicates(library: Library, page: Page): { total: number; groups: DuplicateGroup[] } {
  const groups = 'SELECT group_id FROM duplicates GROUP BY group_id HAVING count(*) > 1';
  return library.read(() => ({
    total: library.value(`SELECT count(*) FROM (${groups})`)!,
    groups: library.values(`${groups} LIMIT ? OFFSET ?`, page.limit, page.offset).map((groupId) => {
      const { size, pictures } = library.row<{ size: number; pictures: number }>(
        `SELECT count(*) AS size, count(DISTINCT coalesce(digest, id)) AS pictures
         FROM duplicates JOIN frames ON id = frame_id WHERE group_id = ?`,
        groupId,
      )!;
      const ids = library.values(
        'SELECT frame_id FROM duplicates WHERE group_id = ? LIMIT ?',
        groupId,
        LISTED_FRAMES,
      );
      return { exact: pictures === 1, size, frames: ids.map((id) => frameSummary(library, id)) };
    }),
  }));
}
