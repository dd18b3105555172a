import type { Page } from '../../contracts/library.ts';
import { versionOf, type LabelRow, type LabelVersion } from './labels.ts';
import type { Library } from './library.ts';

/** A page of a frame's label versions, newest first. */
export function labelHistory(
  library: Library,
  frameId: number,
  { offset, limit }: Page,
): { total: number; versions: LabelVersion[] } {
  const newest = 'SELECT * FROM labels WHERE frame_id = ? ORDER BY id DESC LIMIT ? OFFSET ?';
  return library.read(() => ({
    total: library.value('SELECT count(*) FROM labels WHERE frame_id = ?', frameId)!,
    versions: library.rows<LabelRow>(newest, frameId, limit, offset).map(versionOf),
  }));
}
