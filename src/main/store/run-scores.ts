/**
 * Each run's confidence and error in each frame, packed by frame id for sorting and filtering. Triggers note
 * the frames whose prediction or label changed, and they are scored again inside the same transaction.
 */
import { LRUCache } from 'lru-cache';
import type { ScoreKind } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { FaceScorer } from '../../core/metrics/face-scorer.ts';
import { isSeen } from '../../core/seen/seen-data.ts';
import { perConnection, type Connection } from './connection.ts';
import { seenByRun } from './seen-frames.ts';
import { landmarksIn } from './stored-faces.ts';

/** So many doubles fill one page of the database. */
const CHUNK_SIZE = 1000;
const CACHED_RUNS = 4;

const SCORES = 'SELECT packed FROM run_scores WHERE run_id = ? AND measure = ? AND chunk = ?';

function unpacked(packed: Buffer | undefined): Float64Array {
  return packed
    ? new Float64Array(packed.buffer, packed.byteOffset, CHUNK_SIZE)
    : new Float64Array(CHUNK_SIZE).fill(NaN);
}

const seenCache = perConnection(() => new LRUCache<string, Map<number, number[]>>({ max: CACHED_RUNS }));

/** By chunk, the frames that a run's models have seen, or whose subject they have. */
function seenFrameIds(library: Connection, runId: number): Map<number, number[]> {
  const cache = seenCache(library);
  const key = `${library.revision} ${runId}`;
  if (!cache.has(key)) {
    const { frames, subjects } = seenByRun(library, runId);
    const ofSubjects = library.values(
      'SELECT id FROM frames WHERE subject_id IN (SELECT value FROM json_each(?))',
      JSON.stringify([...subjects.keys()].filter((id) => isSeen(subjects.get(id)))),
    );
    cache.set(
      key,
      Map.groupBy([...frames.keys(), ...ofSubjects], (id) => Math.floor(id / CHUNK_SIZE)),
    );
  }
  return cache.get(key)!;
}

/**
 * A run's values of one measure, with NaN for a frame that has none. A frame that its model has seen has an
 * error only with `includeSeen`. Use it within one transaction.
 */
export class RunScores {
  private readonly chunks: Float64Array[] = [];
  private readonly load: (chunk: number) => Float64Array;

  constructor(library: Connection, runId: number, measure: ScoreKind, includeSeen = false) {
    if (!library.value('SELECT 1 FROM runs WHERE id = ?', runId))
      throw new InputError(`The library has no run ${runId}.`);
    const seen = measure === 'error' && !includeSeen ? seenFrameIds(library, runId) : undefined;
    this.load = (chunk) => {
      const values = unpacked(library.value(SCORES, runId, measure, chunk));
      for (const id of seen?.get(chunk) ?? []) values[id % CHUNK_SIZE] = NaN;
      return values;
    };
  }

  of(frameIds: Float64Array): Float64Array {
    const scores: Float64Array = new Float64Array(frameIds.length);
    let [start, values] = [-CHUNK_SIZE, scores];
    for (let i = 0; i < frameIds.length; i++) {
      const id = frameIds[i]! | 0;
      if (id < start || id >= start + CHUNK_SIZE) {
        const chunk = Math.floor(id / CHUNK_SIZE);
        [start, values] = [chunk * CHUNK_SIZE, (this.chunks[chunk] ??= this.load(chunk))];
      }
      scores[i] = values[id - start]!;
    }
    return scores;
  }
}

export function runFaces(connection: Connection, runId: number, frameId: number): Buffer | undefined {
  return connection.value('SELECT faces FROM run_frames WHERE run_id = ? AND frame_id = ?', runId, frameId);
}

/** The NME of the frame's worst face: infinite if one was not found, and NaN if none can be scored. */
function frameError(scorer: () => FaceScorer, label: Buffer, found: Buffer): number {
  try {
    const faces = scorer().score(landmarksIn(label), [landmarksIn(found)]);
    return faces.length > 0 ? Math.max(...faces.map(({ scores }) => scores[0]!.nme)) : NaN;
  } catch (error) {
    // A label whose scheme does not map to the run's must still be saved.
    if (error instanceof InputError) return NaN;
    throw error;
  }
}

function scoreChunk(connection: Connection, runId: number, chunk: number, frameIds: number[]): void {
  const scheme = connection.value<string>('SELECT scheme FROM runs WHERE id = ?', runId);
  if (scheme === undefined) return;
  const scores: Record<ScoreKind, Float64Array> = {
    error: unpacked(connection.value(SCORES, runId, 'error', chunk)),
    confidence: unpacked(connection.value(SCORES, runId, 'confidence', chunk)),
  };
  let scorer: FaceScorer | undefined;
  for (const frameId of frameIds) {
    const row = connection.row<{ confidence: number | null; found: Buffer; label: Buffer | null }>(
      `SELECT iif(found, confidence, 0) AS confidence, run_frames.faces AS found, labels.faces AS label
       FROM run_frames JOIN frames ON frames.id = run_frames.frame_id
       LEFT JOIN labels ON labels.id = label_id AND labelled AND NOT changed AND NOT adapted_on
       WHERE run_id = ? AND run_frames.frame_id = ?`,
      runId,
      frameId,
    );
    scores.confidence[frameId % CHUNK_SIZE] = row?.confidence ?? NaN;
    scores.error[frameId % CHUNK_SIZE] = row?.label
      ? frameError(() => (scorer ??= new FaceScorer([scheme])), row.label, row.found)
      : NaN;
  }
  for (const [measure, { buffer, byteOffset, byteLength }] of Object.entries(scores)) {
    const packed = Buffer.from(buffer, byteOffset, byteLength);
    connection.run('INSERT OR REPLACE INTO run_scores VALUES (?, ?, ?, ?)', runId, measure, chunk, packed);
  }
}

export function scoreStaleFrames(connection: Connection): void {
  const stale = connection.tuples<[number, number, string]>(
    `SELECT run_id, frame_id / ${CHUNK_SIZE}, json_group_array(frame_id) FROM stale_scores GROUP BY 1, 2`,
  );
  if (stale.length === 0) return;
  for (const [runId, chunk, ids] of stale) scoreChunk(connection, runId, chunk, JSON.parse(ids) as number[]);
  connection.run('DELETE FROM stale_scores');
}
