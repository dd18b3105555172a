import { setImmediate as breathe } from 'node:timers/promises';
import type { FaceJson, FrameFilter } from '../../contracts/library.ts';
import { InputError } from '../../core/errors.ts';
import { Scoreboard, type FaceScore, type Scores } from '../../core/metrics/scoreboard.ts';
import type { Landmarks } from '../../core/records/frame.ts';
import { frameById, frameSummary, type FrameSummary } from './frames.ts';
import { batches, type Library } from './library.ts';
import { runById, runFaces, type Run } from './runs.ts';
import { seenFrames, seenSubjects, type SeenSubjects } from './seen-subjects.ts';
import { selectIds } from './selection.ts';
import { facesAsJson, unpackFaces } from './stored-faces.ts';

export interface Comparison {
  runs: { run: Run; scores: Scores; seen: SeenSubjects }[];
  /** The frames that were scored, in order. */
  frameIds: number[];
  /** Frames that every run has, but that were not scored. */
  leftOut: { adaptedOn: number; unlabelled: number };
  /** Scored frames that one of the models was trained on, or whose subject it was trained on. */
  trainedOn: { frames: number; subjects: number };
}

/** Null stands for an error that cannot be given: the face was not found, or has no such points. */
export type FaceScoreJson = { found: boolean } & Record<keyof FaceScore, number | null>;

export interface FrameComparison {
  frame: FrameSummary;
  /** `faces` is null if the run lacks the frame. There is a score for each label that can be scored. */
  runs: { run: Run; faces: FaceJson[] | null; scores: FaceScoreJson[] }[];
}

function landmarksIn(faces: Buffer | null | undefined): Landmarks[] {
  return unpackFaces(faces).flatMap((face) => face.landmarks ?? []);
}

/** Scores runs on the labelled frames that they all have and that none of their models was adapted on. */
export async function compareRuns(
  library: Library,
  runIds: readonly number[],
  filter: FrameFilter,
  signal?: AbortSignal,
): Promise<Comparison> {
  const runs = runIds.map((id) => runById(library, id));
  const board = new Scoreboard(runs.map((run) => run.scheme));
  const leftOut = { adaptedOn: 0, unlabelled: 0 };
  const frameIds: number[] = [];
  const subjects = new Map<number, number>();
  const withoutSubject: number[] = [];
  const smallest = runs.reduce((a, b) => (b.frames < a.frames ? b : a));
  const score = (frameId: number): void => {
    const rows = runs.map(({ id }) =>
      library.row<{ adapted_on: number; faces: Buffer }>(
        'SELECT adapted_on, faces FROM run_frames WHERE run_id = ? AND frame_id = ?',
        id,
        frameId,
      ),
    );
    if (rows.includes(undefined)) return;
    const frame = frameById(library, frameId);
    if (rows.some((row) => row!.adapted_on)) leftOut.adaptedOn++;
    else if (!frame.labelled) leftOut.unlabelled++;
    else {
      board.add(
        landmarksIn(frame.faces),
        rows.map((row) => landmarksIn(row!.faces)),
      );
      frameIds.push(frameId);
      if (frame.subject_id) subjects.set(frame.subject_id, (subjects.get(frame.subject_id) ?? 0) + 1);
      else withoutSubject.push(frameId);
    }
  };
  for (const span of batches(selectIds(library, filter), 5000)) {
    const candidates = library.values(
      'SELECT frame_id FROM json_each(?) CROSS JOIN run_frames ON frame_id = value AND run_id = ?',
      JSON.stringify(span),
      smallest.id,
    );
    await breathe();
    for (const batch of batches(candidates, 50)) {
      signal?.throwIfAborted();
      library.read(() => batch.forEach(score));
      await breathe();
    }
  }
  if (frameIds.length === 0) {
    throw new InputError(
      `These runs share no frame that can be scored (${leftOut.unlabelled} unlabelled, ${leftOut.adaptedOn} adapted on).`,
    );
  }
  const results = board.results();
  const compared = runs.map((run, i) => ({
    run,
    scores: results[i]!,
    seen: seenSubjects(library, run.modelId, subjects.keys()),
  }));
  const known = new Set(compared.flatMap(({ seen }) => seen.trainedOn.map(({ id }) => id)));
  const loose = new Set(runs.flatMap((run) => seenFrames(library, run.modelId, withoutSubject)));
  const frames = [...known].reduce((sum, id) => sum + subjects.get(id)!, loose.size);
  return { runs: compared, frameIds, leftOut, trainedOn: { frames, subjects: known.size } };
}

function scoreAsJson({ nme, all, eyeCorners, mouthCorners }: FaceScore): FaceScoreJson {
  const finite = (error: number): number | null => (Number.isFinite(error) ? error : null);
  return {
    found: nme !== Infinity,
    nme: finite(nme),
    all: finite(all),
    eyeCorners: finite(eyeCorners),
    mouthCorners: finite(mouthCorners),
  };
}

export function compareFrame(library: Library, runIds: readonly number[], frameId: number): FrameComparison {
  return library.read(() => {
    const runs = runIds.map((id) => runById(library, id));
    const frame = frameById(library, frameId);
    const faces = runs.map((run) => runFaces(library, run.id, frameId));
    const labels = frame.labelled ? landmarksIn(frame.faces) : [];
    const scores = new Scoreboard(runs.map((run) => run.scheme)).add(labels, faces.map(landmarksIn));
    return {
      frame: frameSummary(library, frameId),
      runs: runs.map((run, i) =>
        faces[i]
          ? { run, faces: facesAsJson(faces[i]), scores: scores[i]!.map(scoreAsJson) }
          : { run, faces: null, scores: [] },
      ),
    };
  });
}
