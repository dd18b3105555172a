import { existsSync, realpathSync, statSync } from 'node:fs';
import type { TaskRequest } from '../../../contracts/tasks.ts';
import { InputError } from '../../../core/errors.ts';
import type { Skipped } from '../../../core/records/frame.ts';
import { requireReadable } from '../../../files/library-names.ts';
import { skippedReport, type SkippedReport, type TaskContext } from '../../jobs/task-context.ts';
import type { Connection } from '../../store/connection.ts';
import { openOtherLibrary } from '../../store/database-copy.ts';
import type { FrameRow } from '../../store/frames.ts';
import { currentLabel, makeCurrent, restoreLabel, type LabelRow } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { databaseFile } from '../../store/paths.ts';
import { unpackFaces } from '../../store/stored-faces.ts';
import { backUp } from '../backup/backups.ts';
import { mergeSchemes } from '../schemes/schemes.ts';

export interface MergeReport extends SkippedReport {
  /** Frames that now have the colleague's version. */
  merged: number;
  /** Frames that the two of you changed differently. Yours stays current. */
  conflicts: number;
  unchanged: number;
  /** Schemes that the two of you changed. Yours stays current. */
  schemeConflicts: number;
  /** Frames that gained estimates of a measure, which this library lacked. */
  measured: number;
  backup: string;
}

type TheirFrame = FrameRow & { dataset: string };

/** The frame of that name in the dataset of the same name; failing that, the only one with that name and content. */
function ourFrame(library: Library, theirs: TheirFrame): FrameRow | undefined {
  const candidates = library.rows<TheirFrame>(
    `SELECT frames.*, datasets.name AS dataset FROM datasets CROSS JOIN frames ON dataset_id = datasets.id
     WHERE frames.name = ? AND video_frame = ? AND entry = ?`,
    [theirs.name, theirs.video_frame, theirs.entry],
  );
  const alike = candidates.filter((frame) => samePicture(frame, theirs));
  return (
    candidates.find(({ dataset }) => dataset === theirs.dataset) ??
    (alike.length === 1 ? alike[0] : undefined)
  );
}

function samePicture(ours: FrameRow, theirs: FrameRow): boolean {
  return (
    ours.bytes === theirs.bytes && (ours.checksum ?? theirs.checksum) === (theirs.checksum ?? ours.checksum)
  );
}

/** A version and all that it replaced, directly or not. */
function labelAncestry(connection: Connection, labelId: number | undefined): Set<number> {
  return new Set(
    connection.values(
      `WITH RECURSIVE lineage (id) AS (
         SELECT id FROM labels WHERE id = ?
         UNION SELECT previous_id FROM lineage JOIN labels USING (id) WHERE previous_id IS NOT NULL
         UNION SELECT earlier_id FROM lineage JOIN superseded ON label_id = id)
       SELECT id FROM lineage`,
      labelId ?? 0,
    ),
  );
}

export function supersede(connection: Connection, labelId: number, earlierId: number): void {
  connection.run('INSERT OR IGNORE INTO superseded VALUES (?, ?)', labelId, earlierId);
}

/**
 * The current version and its ancestors. For a frame that was undone to no label, it is all versions but those in
 * conflict.
 */
function earlierVersions(connection: Connection, frame: FrameRow): Set<number> {
  if (frame.label_id !== null) return labelAncestry(connection, frame.label_id);
  return new Set(
    connection.values('SELECT id FROM labels WHERE frame_id = ? AND id NOT IN conflicts', frame.id),
  );
}

/**
 * If the colleague has undone our current version, back to no label or to one that no person made, this does the same.
 * Returns whether it did.
 */
function followUndo(library: Library, other: Connection, theirs: FrameRow, ours: FrameRow): boolean {
  const uid = currentLabel(library, ours.id)?.uid ?? null;
  const theirCopy = other.value('SELECT id FROM labels WHERE frame_id = ? AND uid = ?', theirs.id, uid);
  if (theirCopy === undefined || !earlierVersions(other, theirs).has(theirCopy)) return false;
  const label = other.row<LabelRow>('SELECT * FROM labels WHERE id = ?', theirs.label_id);
  if (label && (label.uid || label.action !== 'undo')) return false;
  restoreLabel(library, ours.id, label, 'undo', 'by a colleague');
  return true;
}

/** Copies the versions that people made, each linked to those it replaced. Returns our id for each of theirs. */
function copyVersions(
  library: Library,
  other: Connection,
  versions: LabelRow[],
  frameId: number,
): Map<number, number> {
  const ourIds = new Map<number, number>();
  const known = 'SELECT id FROM labels WHERE frame_id = ? AND uid = ?';
  const base = library.value('SELECT max(id) FROM labels WHERE frame_id = ? AND uid IS NULL', frameId);
  for (const { id, previous_id, uid, kind, action, note, author, created_at, faces } of versions) {
    const previous = ourIds.get(previous_id ?? 0) ?? base;
    const ourId =
      library.value(known, frameId, uid) ??
      library.insert(
        `INSERT INTO labels (frame_id, previous_id, uid, kind, action, note, author, created_at, faces)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        [frameId, previous, uid, kind, action, note, author, created_at, faces],
      );
    ourIds.set(id, ourId);
  }
  for (const [id, ourId] of ourIds) {
    const earlierIds = other.values('SELECT earlier_id FROM superseded WHERE label_id = ?', id);
    for (const earlier of earlierIds)
      if (ourIds.has(earlier)) supersede(library, ourId, ourIds.get(earlier)!);
  }
  return ourIds;
}

/** Their version replaces ours only if it descends from ours. It is not enough that ours appears in their history. */
function mergeFrame(
  library: Library,
  other: Connection,
  theirs: TheirFrame,
  ours: FrameRow,
): 'merged' | 'conflicts' | 'unchanged' {
  const theirLineage = labelAncestry(other, theirs.label_id ?? undefined);
  const versions = other
    .rows<LabelRow>('SELECT * FROM labels WHERE frame_id = ? AND uid IS NOT NULL ORDER BY id', theirs.id)
    .filter(({ id }) => theirLineage.has(id));
  const proposal = versions.find(({ id }) => id === theirs.label_id);
  if (!proposal)
    return samePicture(ours, theirs) && followUndo(library, other, theirs, ours) ? 'merged' : 'unchanged';
  const ourLineage = earlierVersions(library, ours);
  const ourIds = copyVersions(library, other, versions, ours.id);
  const proposalId = ourIds.get(proposal.id)!;
  const current = currentLabel(library, ours.id);
  const disputed = library.values('SELECT id FROM labels WHERE frame_id = ? AND id IN conflicts', ours.id);
  if (ourLineage.has(proposalId) || disputed.some((id) => labelAncestry(library, id).has(proposalId)))
    return 'unchanged';

  const replaced = labelAncestry(library, proposalId);
  for (const id of disputed)
    if (replaced.has(id)) library.run('DELETE FROM conflicts WHERE label_id = ?', id);
  const agree = current?.faces.equals(proposal.faces);
  // Two people may make the same correction independently, and then either stands for both.
  const isSameCorrection = ({ id, kind, faces }: LabelRow): boolean =>
    !ourLineage.has(ourIds.get(id)!) && kind === current?.kind && faces.equals(current.faces);
  const descends = !current?.uid || replaced.has(current.id);
  if (agree && !descends && (proposal.kind !== 'approved' || current?.kind === 'approved'))
    return 'unchanged';
  if (agree || ((descends || versions.some(isSameCorrection)) && samePicture(ours, theirs))) {
    if (current) supersede(library, proposalId, current.id);
    makeCurrent(library, ours.id, proposalId, proposal.kind, unpackFaces(proposal.faces));
    return 'merged';
  }
  library.run('INSERT INTO conflicts VALUES (?)', proposalId);
  return 'conflicts';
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

/** Brings in the label versions that people made in another library, and its estimates. It is only read. */
export async function mergeLibrary(
  library: Library,
  { path }: TaskRequest<'merge'>,
  context: TaskContext,
): Promise<MergeReport> {
  requireReadable(path);
  const file = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? databaseFile(path) : path;
  if (!existsSync(file) || statSync(file).size === 0) throw new InputError(`There is no library in ${path}.`);
  if (realpathSync(file) === realpathSync(library.db.name)) throw new InputError(`${path} is this library.`);
  using source = openOtherLibrary(library.dir, file);
  const backup = await backUp(library.dir, 'before-merge');
  const schemeConflicts = mergeSchemes(library, source);
  const counts = { merged: 0, conflicts: 0, unchanged: 0, measured: 0 };
  const skipped: Skipped[] = [];
  const edited = new Set(source.values('SELECT DISTINCT frame_id FROM labels WHERE uid IS NOT NULL'));
  const ids = [...edited.union(new Set(source.values('SELECT DISTINCT frame_id FROM measurements')))];
  let done = 0;
  const merge = (id: number): void => {
    const theirs = source.row<TheirFrame>(
      'SELECT frames.*, datasets.name AS dataset FROM frames JOIN datasets ON datasets.id = dataset_id WHERE frames.id = ?',
      id,
    )!;
    const ours = ourFrame(library, theirs);
    if (ours && samePicture(ours, theirs) && copyMeasurements(library, source, id, ours.id))
      counts.measured++;
    if (ours && edited.has(id)) counts[mergeFrame(library, source, theirs, ours)]++;
    else if (edited.has(id))
      skipped.push({ file: `${theirs.dataset}/${theirs.name}`, reason: 'This library has no such frame.' });
    context.onProgress({ step: 'Merging', done: ++done, total: ids.length });
  };
  await library.writeEach(ids, merge, context.signal);
  return { ...counts, schemeConflicts, backup, ...skippedReport(skipped) };
}
