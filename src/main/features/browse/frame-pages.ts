import type { FaceJson, FrameFilter, FrameSort, Page, ScoreKind } from '../../../contracts/library.ts';
import { finiteOrNull } from '../../../core/numbers.ts';
import { frameById, frameSummary, mediaOf, type FrameSummary } from '../../store/frames.ts';
import { labelHistory, type LabelVersion } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { runFaces, RunScores } from '../../store/run-scores.ts';
import { Selection } from '../../store/selection.ts';
import { sortedPage } from '../../store/sorting.ts';
import { facesAsJson } from '../../store/stored-faces.ts';

const RECENT_VERSIONS = 100;

export interface PagedFrame extends FrameSummary {
  /** What the run that was asked for found, if it has the frame. A measure that is not finite is null. */
  run?: ({ faces: FaceJson[] } & Record<ScoreKind, number | null>) | null;
}

export interface FrameDetail extends FrameSummary {
  path: string;
  /** The newest of its `versionCount` versions, newest first. The current one has `labelId`. */
  history: LabelVersion[];
  versionCount: number;
  predictions: { runId: number; run: string; faces: FaceJson[] }[];
}

function withRun(
  library: Library,
  runId: number,
  frames: FrameSummary[],
  includeSeen?: boolean,
): PagedFrame[] {
  const ids = Float64Array.from(frames, ({ id }) => id);
  const errors = new RunScores(library, runId, 'error', includeSeen).of(ids);
  const confidences = new RunScores(library, runId, 'confidence').of(ids);
  return frames.map((frame, i) => {
    const faces = runFaces(library, runId, frame.id);
    const scores = { error: finiteOrNull(errors[i]!), confidence: finiteOrNull(confidences[i]!) };
    return { ...frame, run: faces ? { faces: facesAsJson(faces), ...scores } : null };
  });
}

export function framePage(
  library: Library,
  filter: FrameFilter,
  { sort, runId, ...page }: Page & { sort?: FrameSort; runId?: number },
): { total: number; frames: PagedFrame[] } {
  return library.read(() => {
    const selection = new Selection(library, filter);
    const ids = sort ? sortedPage(library, selection, sort, page) : selection.ids(page);
    const frames = ids.map((id) => frameSummary(library, id));
    return {
      total: selection.count,
      frames: runId ? withRun(library, runId, frames, filter.includeSeen) : frames,
    };
  });
}

export function frameDetail(library: Library, id: number): FrameDetail {
  return library.read(() => {
    const { versions, total } = labelHistory(library, id, { offset: 0, limit: RECENT_VERSIONS });
    const predictions = library.rows<{ runId: number; run: string; faces: Buffer }>(
      `SELECT run_id AS runId, name AS run, faces FROM run_frames JOIN runs ON id = run_id
       WHERE frame_id = ? ORDER BY run_id DESC`,
      id,
    );
    return {
      ...frameSummary(library, id),
      path: mediaOf(frameById(library, id)).path,
      history: versions,
      versionCount: total,
      predictions: predictions.map((row) => ({ ...row, faces: facesAsJson(row.faces) })),
    };
  });
}
