import type { FrameFilter, Page } from '../../contracts/library.ts';
import type { Finding } from '../../core/review/finding.ts';
import { frameSummary, type FrameSummary } from './frames.ts';
import { found, type Library } from './library.ts';
import { selectIds } from './selection.ts';

/** A suspect is settled once its label has been changed or approved, or its frame excluded. */
export type SuspectState = 'open' | 'dismissed' | 'settled';

export interface StoredSuspect extends Finding {
  id: number;
  frameId: number;
  face: number;
  state: SuspectState;
}

type Row = Omit<StoredSuspect, Exclude<keyof Finding, 'score'>> & { finding: string };

/** Undo makes a new version, so versions are compared by their faces. */
const SAME_FACES = `(frames.label_id = suspects.label_id OR
  (SELECT faces FROM labels WHERE id = frames.label_id) IS (SELECT faces FROM labels WHERE id = suspects.label_id))`;

const SUSPECTS = `SELECT suspects.id, frame_id AS frameId, face, score, finding, CASE
    WHEN NOT ${SAME_FACES} OR changed THEN 'settled'
    WHEN dismissed THEN 'dismissed'
    WHEN status = 'approved' AND (SELECT kind FROM labels WHERE id = suspects.label_id) != 'approved'
      OR EXISTS (SELECT 1 FROM frame_marks WHERE frame_id = frames.id AND key = 'excluded')
      OR EXISTS (SELECT 1 FROM subject_marks WHERE subject_id = frames.subject_id AND key = 'excluded')
      THEN 'settled'
    ELSE 'open' END AS state
  FROM suspects CROSS JOIN frames ON frames.id = frame_id`;

const WORST_FIRST = 'ORDER BY score DESC, suspects.id';
/** The same order. `+` rules out the index, whose jumps about the frames pay only for a page near the top. */
const SORTED_AFTERWARDS = 'ORDER BY +score DESC, suspects.id';
const NEAR_ROWS = 20_000;

function suspectOf({ finding, ...row }: Row): StoredSuspect {
  return { ...(JSON.parse(finding) as Finding), ...row };
}

export function countSuspects(library: Library): Record<SuspectState, number> {
  const counts = library.tuples<[SuspectState, number]>(
    `SELECT state, count(*) FROM (${SUSPECTS}) GROUP BY state`,
  );
  return { open: 0, dismissed: 0, settled: 0, ...Object.fromEntries(counts) };
}

export function countOpen(library: Library, most: number): number {
  return library.value(`SELECT count(*) FROM (${SUSPECTS} WHERE state = 'open' LIMIT ?)`, most)!;
}

export function listSuspects(
  library: Library,
  state: SuspectState,
  { offset, limit }: Page,
): (StoredSuspect & { frame: FrameSummary })[] {
  const order = state === 'open' && offset < NEAR_ROWS ? WORST_FIRST : SORTED_AFTERWARDS;
  const narrowed = `${state === 'dismissed' ? 'AND dismissed' : ''} ${order}`;
  return library.read(() =>
    library
      .rows<Row>(`${SUSPECTS} WHERE state = ? ${narrowed} LIMIT ? OFFSET ?`, state, limit, offset)
      .map((row) => ({ ...suspectOf(row), frame: frameSummary(library, row.frameId) })),
  );
}

/** The open ones, each with its frame's id. */
export function suspectsAmong(
  library: Library,
  filter: FrameFilter,
): (Finding & { id: number; face: number })[] {
  const selected = new Set(selectIds(library, filter));
  return library
    .rows<Row>(`${SUSPECTS} WHERE state = 'open' ${WORST_FIRST}`)
    .filter(({ frameId }) => selected.has(frameId))
    .map(({ frameId, face, score, finding }) => ({
      id: frameId,
      face,
      ...(JSON.parse(finding) as Finding),
      score,
    }));
}

export function suspectsOfFrame(library: Library, frameId: number): StoredSuspect[] {
  return library.rows<Row>(`${SUSPECTS} WHERE frame_id = ? ${WORST_FIRST}`, frameId).map(suspectOf);
}

/** The open suspect that ranks next below a frame, or above it. After the last comes the first. */
export function suspectBeside(library: Library, frameId: number, by: -1 | 1): StoredSuspect | null {
  const [from] = suspectsOfFrame(library, frameId);
  const [beyond, order] =
    by > 0
      ? ['score <= ? AND (score < ? OR suspects.id > ?)', WORST_FIRST]
      : ['score >= ? AND (score > ? OR suspects.id < ?)', 'ORDER BY score, suspects.id DESC'];
  const others = `${SUSPECTS} WHERE state = 'open' AND frame_id != ?`;
  // A frame ranks as its worst face, or stepping would circle among frames with several.
  const leading = `AND NOT EXISTS (SELECT 1 FROM suspects AS worse WHERE worse.frame_id = frames.id
    AND NOT worse.dismissed AND (-worse.score, worse.id) < (-suspects.score, suspects.id))`;
  const row =
    (from &&
      library.row<Row>(
        `${others} ${leading} AND ${beyond} ${order} LIMIT 1`,
        frameId,
        from.score,
        from.score,
        from.id,
      )) ??
    library.row<Row>(`${others} ${order} LIMIT 1`, frameId);
  return row ? suspectOf(row) : null;
}

export function dismissSuspect(library: Library, id: number, dismissed: boolean): void {
  library.write(() => {
    found(library.value('SELECT id FROM suspects WHERE id = ?', id), `suspect ${id}`);
    library.run('UPDATE suspects SET dismissed = ? WHERE id = ?', Number(dismissed), id);
  });
}

/** The faces of each frame that a person has dismissed, and that have not changed since. */
export function dismissedFaces(library: Library): Map<number, { face: number }[]> {
  const rows = library.rows<Row>(`${SUSPECTS} WHERE dismissed AND state = 'dismissed'`);
  return Map.groupBy(rows, ({ frameId }) => frameId);
}
