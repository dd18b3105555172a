import { existsSync, realpathSync, rmSync, statSync } from 'node:fs';
import type { TaskRequest } from '../../contracts/library-tasks.ts';
import { InputError } from '../../core/errors.ts';
import type { Skipped } from '../../core/records/frame.ts';
import { backUp, copyDatabase, partialFile } from './backups.ts';
import { Connection, openDatabase } from './database.ts';
import type { FrameRow } from './frames.ts';
import { addVersion, currentLabel, makeCurrent, type LabelRow } from './labels.ts';
import type { Library } from './library.ts';
import { databaseFile } from './location.ts';
import { unpackFaces } from './stored-faces.ts';
import { skippedReport, type SkippedReport, type TaskContext } from './task.ts';

export interface MergeReport extends SkippedReport {
  /** Frames that now have the colleague's version. */
  merged: number;
  /** Frames that the two of you changed differently. Yours stays current. */
  conflicts: number;
  unchanged: number;
  backup: string;
}

type TheirFrame = FrameRow & { dataset: string };

/** The frame of that name in the dataset of the same name; failing that, the only one with that name and size. */
function ourFrame(library: Library, theirs: TheirFrame): FrameRow | undefined {
  const candidates = library.rows<TheirFrame>(
    `SELECT frames.*, datasets.name AS dataset FROM datasets CROSS JOIN frames ON dataset_id = datasets.id
     WHERE frames.name = ? AND video_frame = ? AND entry = ?`,
    [theirs.name, theirs.video_frame, theirs.entry],
  );
  const alike = candidates.filter(({ bytes }) => bytes === theirs.bytes);
  return (
    candidates.find(({ dataset }) => dataset === theirs.dataset) ??
    (alike.length === 1 ? alike[0] : undefined)
  );
}

function mergeFrame(
  library: Library,
  other: Connection,
  theirs: TheirFrame,
  ours: FrameRow,
): 'merged' | 'conflicts' | 'unchanged' {
  const versions = other.rows<LabelRow & { disputed: number }>(
    'SELECT *, id IN conflicts AS disputed FROM labels WHERE frame_id = ? AND uid IS NOT NULL ORDER BY id',
    theirs.id,
  );
  const idOf = (uid: string | null): number | undefined =>
    library.value('SELECT id FROM labels WHERE frame_id = ? AND uid = ?', ours.id, uid);
  const proposal = versions.find(({ id }) => id === theirs.label_id);
  if (!proposal || idOf(proposal.uid)) return 'unchanged';
  // A version that they have not yet decided on is somebody else's news, and arrives from there.
  const settled = versions.filter(({ disputed }) => !disputed);
  for (const version of settled) {
    const known = idOf(version.uid);
    if (known) library.run('DELETE FROM conflicts WHERE label_id = ?', known);
    else addVersion(library, ours.id, version);
  }
  const proposalId = idOf(proposal.uid)!;
  const current = currentLabel(library, ours.id);
  const isOurs = ({ kind, faces }: LabelRow): boolean =>
    kind === current?.kind && faces.equals(current.faces);
  const theySawOurs = !current?.uid || settled.some(isOurs);
  const agree = current?.faces.equals(proposal.faces);
  if (isOurs(proposal) || (agree && !theySawOurs && proposal.kind !== 'approved')) return 'unchanged';
  if (agree || (theySawOurs && ours.bytes === theirs.bytes)) {
    makeCurrent(library, ours.id, proposalId, proposal.kind, unpackFaces(proposal.faces));
    return 'merged';
  }
  library.run('INSERT INTO conflicts VALUES (?)', proposalId);
  return 'conflicts';
}

/** Brings in the label versions that people made in another library, which is only read. */
export async function mergeLibrary(
  library: Library,
  { path }: TaskRequest<'merge'>,
  context: TaskContext,
): Promise<MergeReport> {
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? databaseFile(path) : path;
  if (!existsSync(file) || statSync(file).size === 0) throw new InputError(`There is no library in ${path}.`);
  if (realpathSync(file) === realpathSync(library.db.name)) throw new InputError(`${path} is this library.`);
  // A copy holds still, and can be brought up to this version's schema.
  const copy = await partialFile(library.dir);
  await copyDatabase(file, copy);
  let other: Connection | undefined;
  try {
    const source = (other = new Connection(openDatabase(copy)));
    const backup = await backUp(library.dir, 'before-merge');
    const counts = { merged: 0, conflicts: 0, unchanged: 0 };
    const skipped: Skipped[] = [];
    const ids = source.values('SELECT DISTINCT frame_id FROM labels WHERE uid IS NOT NULL');
    let done = 0;
    const merge = (id: number): void => {
      const theirs = source.row<TheirFrame>(
        'SELECT frames.*, datasets.name AS dataset FROM frames JOIN datasets ON datasets.id = dataset_id WHERE frames.id = ?',
        id,
      )!;
      const ours = ourFrame(library, theirs);
      if (ours) counts[mergeFrame(library, source, theirs, ours)]++;
      else
        skipped.push({ file: `${theirs.dataset}/${theirs.name}`, reason: 'This library has no such frame.' });
      context.onProgress({ step: 'Merging', done: ++done, total: ids.length });
    };
    await library.writeEach(ids, merge, context.signal);
    return { ...counts, backup, ...skippedReport(skipped) };
  } finally {
    other?.db.close();
    rmSync(copy, { force: true });
  }
}
