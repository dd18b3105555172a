import type { Connection } from '../../store/connection.ts';
import type { FrameRow } from '../../store/frames.ts';
import { currentLabel, restoreLabel, type LabelRow } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';

/** A version and all that it replaced, directly or not. */
export function labelAncestry(connection: Connection, labelId: number | undefined): Set<number> {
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
export function earlierVersions(connection: Connection, frame: FrameRow): Set<number> {
  if (frame.label_id !== null) return labelAncestry(connection, frame.label_id);
  return new Set(
    connection.values('SELECT id FROM labels WHERE frame_id = ? AND id NOT IN conflicts', frame.id),
  );
}

/**
 * If the colleague has undone our current version, back to no label or to one that no person made, this does the same.
 * Returns whether it did.
 */
export function followUndo(library: Library, other: Connection, theirs: FrameRow, ours: FrameRow): boolean {
  const uid = currentLabel(library, ours.id)?.uid ?? null;
  const theirCopy = other.value('SELECT id FROM labels WHERE frame_id = ? AND uid = ?', theirs.id, uid);
  if (theirCopy === undefined || !earlierVersions(other, theirs).has(theirCopy)) return false;
  const label = other.row<LabelRow>('SELECT * FROM labels WHERE id = ?', theirs.label_id);
  if (label && (label.uid || label.action !== 'undo')) return false;
  restoreLabel(library, ours.id, label, 'undo', 'by a colleague');
  return true;
}
