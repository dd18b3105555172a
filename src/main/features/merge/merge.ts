import { existsSync, realpathSync, statSync } from 'node:fs';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { requireReadable } from '../../../files/library-names.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import type { Connection } from '../../store/connection.ts';
import { openOtherLibrary } from '../../store/database-copy.ts';
import type { FrameRow } from '../../store/frames.ts';
import type { Library } from '../../store/library.ts';
import { databaseFile } from '../../store/paths.ts';
import { backUp } from '../backup/backups.ts';
import { mergeLanes } from '../people/merge-lanes.ts';
import { mergeSchemes, versionRows } from '../schemes/schemes.ts';
import { isPackage } from '../team/package-file.ts';
import { receivePackage, type Received } from '../team/receive.ts';
import { historyOf, identityOf, samePicture } from './history.ts';
import { mergeFrame, ourFrame, type MergeCounts } from './merge-frame.ts';
import { renumbered } from './renumber.ts';
import { videoNamer } from './video-names.ts';

export interface MergeReport extends SkippedReport, MergeCounts {
  /** Schemes that the two of you changed. Yours stays current. */
  schemeConflicts: number;
  /** Frames that gained estimates of a measure, which this library lacked. */
  measured: number;
  backup: string;
  /** Set if what was merged is a work package or its return. */
  package?: Received;
}

/** Copies the estimates of the methods that have not looked at our frame. Returns whether there were any. */
function copyMeasurements(library: Library, other: Connection, theirId: number, ourId: number): boolean {
  const rows = other.tuples<unknown[]>(
    'SELECT measure, method, all_faces, face_values, faces FROM measurements WHERE frame_id = ?',
    theirId,
  );
  const insert = 'INSERT INTO measurements VALUES (?, ?, ?, 0, ?, ?, ?) ON CONFLICT DO NOTHING';
  return rows.filter((row) => library.run(insert, ourId, row).changes > 0).length > 0;
}

/** Brings in the labels and reviews that people made in another library, and its estimates, or else a package. Either is only read. */
export async function mergeLibrary(
  library: Library,
  { path }: TaskRequest<'merge'>,
  context: TaskContext,
): Promise<MergeReport> {
  if (isPackage(path)) return { ...(await receivePackage(library, path, context)), measured: 0 };
  requireReadable(path);
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? databaseFile(path) : path;
  if (!existsSync(file) || statSync(file).size === 0) throw new InputError(`There is no library in ${path}.`);
  if (realpathSync(file) === realpathSync(library.db.name)) throw new InputError(`${path} is this library.`);
  using source = openOtherLibrary(library.dir, file);
  const backup = await backUp(library.dir, 'before-merge');
  const schemeConflicts = mergeSchemes(library, versionRows(source));
  const counts = { merged: 0, conflicts: 0, unchanged: 0, reviews: 0, measured: 0 };
  const skipped: Skipped[] = [];
  const edited = new Set(
    source.values('SELECT frame_id FROM labels WHERE uid IS NOT NULL UNION SELECT frame_id FROM reviews'),
  );
  const ids = [...edited.union(new Set(source.values('SELECT DISTINCT frame_id FROM measurements')))];
  const ourName = videoNamer(library, source);
  const numberedApart = new Set<string>();
  let done = 0;
  const merge = (id: number): void => {
    const theirs = source.row<FrameRow & { dataset: string }>(
      'SELECT frames.*, datasets.name AS dataset FROM frames JOIN datasets ON datasets.id = dataset_id WHERE frames.id = ?',
      id,
    )!;
    const { uid, origin } = identityOf(source, theirs);
    const name = ourName(theirs.dataset, origin.name);
    const ours = ourFrame(library, { uid, origin: { ...origin, name } }, theirs.dataset);
    if (ours && samePicture(ours, theirs) && copyMeasurements(library, source, id, ours.id))
      counts.measured++;
    if (ours && edited.has(id)) {
      const history = historyOf(source, theirs);
      const inOurIds = renumbered(library, history, ours);
      if (inOurIds) numberedApart.add(`${theirs.dataset}/${theirs.name}`);
      mergeFrame(library, inOurIds ?? history, ours, counts);
    } else if (edited.has(id))
      skipped.push({ file: `${theirs.dataset}/${theirs.name}`, reason: 'This library has no such frame.' });
    context.onProgress({ step: 'Merging', done: ++done, total: ids.length });
  };
  await library.writeEach(ids, merge, context.signal);
  skipped.push(...library.write(() => mergeLanes(library, source, { ourName, numberedApart })));
  return { ...counts, schemeConflicts, backup, ...skippedReport(skipped) };
}
