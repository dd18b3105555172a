import type { Connection } from './database.ts';
import { restoreLabel } from './edits.ts';
import type { FrameRow } from './frames.ts';
import { currentLabel, type LabelRow } from './labels.ts';
import type { Library } from './library.ts';
import { lineageOf } from './lineage.ts';

/** The versions that a frame has left behind. One that was undone to no label has left them all, bar disputed ones. */
export function pastOf(connection: Connection, frame: FrameRow): Set<number> {
  if (frame.label_id !== null) return lineageOf(connection, frame.label_id);
  return new Set(
    connection.values('SELECT id FROM labels WHERE frame_id = ? AND id NOT IN conflicts', frame.id),
  );
}

/**
 * Follows a colleague who has undone the version that is current here, back to a label that no person made or to none.
 * Returns whether they had.
 */
export function followWithdrawal(
  library: Library,
  other: Connection,
  theirs: FrameRow,
  ours: FrameRow,
): boolean {
  const held = currentLabel(library, ours.id)?.uid ?? null;
  const twin = other.value('SELECT id FROM labels WHERE frame_id = ? AND uid = ?', theirs.id, held);
  if (twin === undefined || !pastOf(other, theirs).has(twin)) return false;
  const label = other.row<LabelRow>('SELECT * FROM labels WHERE id = ?', theirs.label_id);
  if (label && (label.uid || label.action !== 'undo')) return false;
  restoreLabel(library, ours.id, label, 'undo', 'by a colleague');
  return true;
}
