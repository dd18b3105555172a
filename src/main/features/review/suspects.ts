import type { FrameFilter, Page } from '../../../contracts/library.ts';
import type { Finding } from '../../../core/audit/finding.ts';
import { faceWithFault } from '../../../core/audit/remaining-fault.ts';
import { frameSummary, type FrameSummary } from '../../store/frames.ts';
import { requireFound, type Library } from '../../store/library.ts';
import { selectIds } from '../../store/selection.ts';
import { unpackFaces } from '../../store/stored-faces.ts';

/** A suspect is settled once its fault is gone, its picture has changed, or its frame is excluded. */
export type SuspectState = 'open' | 'dismissed' | 'settled';

export interface StoredSuspect extends Finding {
  id: number;
  frameId: number;
  face: number;
  state: SuspectState;
}

type Row = Omit<StoredSuspect, Exclude<keyof Finding, 'score'>> & { finding: string };

const FACES_NOW = '(SELECT faces FROM labels WHERE id = frames.label_id)';

/** The face that still has the fault, or null. It follows from the label as it is, so Undo brings a suspect back. */
const FAULTY_FACE = `iif(frames.label_id = suspects.label_id, suspects.face,
  face_with_fault(finding, suspects.face, (SELECT faces FROM labels WHERE id = suspects.label_id), ${FACES_NOW}))`;

const SUSPECTS = `SELECT suspects.id, frame_id AS frameId, coalesce(${FAULTY_FACE}, face) AS face, score, finding, CASE
    WHEN changed OR ${FAULTY_FACE} IS NULL THEN 'settled'
    WHEN dismissed THEN 'dismissed'
    WHEN EXISTS (SELECT 1 FROM frame_marks WHERE frame_id = frames.id AND key = 'excluded')
      OR EXISTS (SELECT 1 FROM subject_marks WHERE subject_id = frames.subject_id AND key = 'excluded')
      THEN 'settled'
    ELSE 'open' END AS state
  FROM suspects CROSS JOIN frames ON frames.id = frame_id`;

const prepared = new WeakSet<object>();

/** The query of all suspects with their states, once the connection has the function that it calls. */
function suspectsIn({ db }: Library): string {
  if (!prepared.has(db)) {
    prepared.add(db);
    db.function(
      'face_with_fault',
      (finding: string, face: number, examined: Buffer | null, current: Buffer | null) =>
        faceWithFault(JSON.parse(finding) as Finding, face, unpackFaces(examined), unpackFaces(current)) ??
        null,
    );
  }
  return SUSPECTS;
}

const WORST_FIRST = 'ORDER BY score DESC, suspects.id';
/** The same order without the index, which `+` rules out. Its random reads pay off only for a page near the top. */
const SORTED_AFTERWARDS = 'ORDER BY +score DESC, suspects.id';
const NEAR_ROWS = 20_000;

function suspectOf({ finding, ...row }: Row): StoredSuspect {
  return { ...(JSON.parse(finding) as Finding), ...row };
}

export function countSuspects(library: Library): Record<SuspectState, number> {
  const counts = library.tuples<[SuspectState, number]>(
    `SELECT state, count(*) FROM (${suspectsIn(library)}) GROUP BY state`,
  );
  return { open: 0, dismissed: 0, settled: 0, ...Object.fromEntries(counts) };
}

export function countOpenSuspects(library: Library, most: number): number {
  return library.value(`SELECT count(*) FROM (${suspectsIn(library)} WHERE state = 'open' LIMIT ?)`, most)!;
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
      .rows<Row>(`${suspectsIn(library)} WHERE state = ? ${narrowed} LIMIT ? OFFSET ?`, state, limit, offset)
      .map((row) => ({ ...suspectOf(row), frame: frameSummary(library, row.frameId) })),
  );
}

/** Lists a selection's open suspects, each with its frame's id. */
export function suspectsAmong(
  library: Library,
  filter: FrameFilter,
): (Finding & { id: number; face: number })[] {
  const selected = new Set(selectIds(library, filter));
  return library
    .rows<Row>(`${suspectsIn(library)} WHERE state = 'open' ${WORST_FIRST}`)
    .filter(({ frameId }) => selected.has(frameId))
    .map(({ frameId, face, score, finding }) => ({
      id: frameId,
      face,
      ...(JSON.parse(finding) as Finding),
      score,
    }));
}

export function suspectsOfFrame(library: Library, frameId: number): StoredSuspect[] {
  return library
    .rows<Row>(`${suspectsIn(library)} WHERE frame_id = ? ${WORST_FIRST}`, frameId)
    .map(suspectOf);
}

/** The open suspect that ranks next below a frame, or above it. After the last comes the first. */
export function adjacentSuspect(library: Library, frameId: number, by: -1 | 1): StoredSuspect | null {
  const own = suspectsOfFrame(library, frameId);
  const from = own.find(({ state }) => state === 'open') ?? own[0];
  const [beyond, order] =
    by > 0
      ? ['score <= ? AND (score < ? OR suspects.id > ?)', WORST_FIRST]
      : ['score >= ? AND (score > ? OR suspects.id < ?)', 'ORDER BY score, suspects.id DESC'];
  const others = `${suspectsIn(library)} WHERE state = 'open' AND frame_id != ?`;
  // A frame ranks as its worst open face, or stepping would circle among frames with several.
  const leading = `AND NOT EXISTS (SELECT 1 FROM (${SUSPECTS}) AS worse WHERE worse.frameId = frames.id
    AND worse.state = 'open' AND (-worse.score, worse.id) < (-suspects.score, suspects.id))`;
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
    requireFound(library.value('SELECT id FROM suspects WHERE id = ?', id), `suspect ${id}`);
    library.run(
      `UPDATE suspects SET dismissed = ?, dismissed_label_id = (SELECT label_id FROM frames WHERE id = frame_id)
       WHERE id = ?`,
      Number(dismissed),
      id,
    );
  });
}

/** The faces of each frame that a person has dismissed, and that have not changed since. */
export function dismissedFaces(library: Library): Map<number, { id: number; face: number }[]> {
  const rows = library.rows<Row>(`${suspectsIn(library)} WHERE dismissed AND state = 'dismissed'
     AND ${FACES_NOW} IS (SELECT faces FROM labels WHERE id = dismissed_label_id)`);
  return Map.groupBy(rows, ({ frameId }) => frameId);
}
