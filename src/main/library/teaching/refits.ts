import type { TaughtParams } from '../../../contracts/teaching-jobs.ts';
import { faceSize, landmarksBySize } from '../../../core/editing/face-size.ts';
import { InputError } from '../../../core/errors.ts';
import type { Landmarks } from '../../../core/records/frame.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import { boundingBox, boxCentre, distance, type Shape } from '../../../core/shapes/shape.ts';
import { WorkerCrash, type WorkerProcess } from '../../jobs/worker-process.ts';
import { frameById, mediaOf, stampOf, type FrameRow } from '../frames.ts';
import { INTERPOLATE } from '../keyframes.ts';
import { currentLabel } from '../labels.ts';
import type { Library } from '../library.ts';
import { packFaces, unpackFaces } from '../stored-faces.ts';
import { exampleShapes } from '../suggestions.ts';

/** What a subject's other frames are refitted with. */
export interface Course {
  subjectId: number | null;
  params: TaughtParams;
  /** Names the model and its lessons. Null if there are none, and refits are to be taken back. */
  taught: string | null;
  /** The subject's face in the newest lesson. New faces get its scheme. */
  latest?: Landmarks;
  /** The label version of the newest lesson. */
  newest: number;
  /** By scheme: what a model that lacks some of its points infers them from. */
  examples: Map<string, Shape[][]>;
}

export interface Refit {
  frameId: number;
  /** What it was worked out from. */
  labelId: number | null;
  faces: Buffer | null;
}

/**
 * Those of some frames whose refit is missing or out of date, in the order given. Only a prediction is ever
 * refitted, and not one that a person interpolated, or chose after the newest lesson.
 */
export function dueAmong(library: Library, ids: readonly number[], course: Course): number[] {
  const { subjectId, taught, newest } = course;
  return library.values(
    `SELECT frames.id FROM json_each(:ids) AS wanted CROSS JOIN frames ON frames.id = wanted.value
     LEFT JOIN refits ON refits.frame_id = frames.id LEFT JOIN labels ON labels.id = label_id
     WHERE subject_id IS :subjectId AND taught IS NOT :taught AND (:taught IS NULL OR
       status IN ('unlabelled', 'predicted') AND NOT changed AND NOT missing AND fault IS NULL
       AND (action IS NOT 'edit' OR labels.id < :newest) AND (note IS NOT :interpolate OR action = 'undo'))
     ORDER BY wanted.key`,
    { ids: JSON.stringify(ids), subjectId, taught, newest, interpolate: INTERPOLATE },
  );
}

/** The subject's among some faces: in a video the nearest to where they were corrected, otherwise the largest. */
function subjectsOf(faces: readonly Landmarks[], frame: FrameRow, { latest }: Course): Landmarks | undefined {
  const known = boxCentre(boundingBox(latest!.points));
  const oddness = ({ points }: Landmarks): number =>
    frame.video_frame < 0 ? -faceSize(points) : distance(boxCentre(boundingBox(points)), known);
  return faces.filter(({ points }) => faceSize(points) > 0).sort((a, b) => oddness(a) - oddness(b))[0];
}

/**
 * Refits the subject's face, or finds one. An earlier refit saves finding it again. A start gives only the face's
 * pose, so one refit's errors are not handed on to the next.
 */
export async function refitFrame(
  library: Library,
  worker: WorkerProcess,
  frameId: number,
  course: Course,
): Promise<Refit> {
  const frame = frameById(library, frameId);
  const faces = unpackFaces(currentLabel(library, frameId)?.faces ?? frame.faces);
  const from = subjectsOf(landmarksBySize(faces), frame, course);
  const own = from && faces.find(({ landmarks }) => landmarks === from);
  const { scheme } = from ?? course.latest!;
  function* input(): Generator<Shape[]> {
    const { examples } = course;
    if (!examples.has(scheme)) examples.set(scheme, [...exampleShapes(library, frame.dataset_id, scheme)]);
    yield* examples.get(scheme)!;
  }
  const failed = { frameId, labelId: frame.label_id, faces: null };
  try {
    const found = await worker.run(
      'suggest',
      {
        ...course.params,
        media: mediaOf(frame),
        stamp: stampOf(frame),
        scheme: schemeById(scheme),
        start: from ? { kind: 'refit', points: from.points, pins: [] } : { kind: 'detect' },
      },
      { input: input(), background: true },
    );
    const landmarks = subjectsOf(found, frame, course);
    if (!landmarks) return failed;
    const face = { box: own?.box, landmarks };
    return { ...failed, faces: packFaces(own ? faces.with(faces.indexOf(own), face) : [...faces, face]) };
  } catch (error) {
    if (error instanceof InputError || error instanceof WorkerCrash) return failed;
    throw error;
  }
}

export function removeRefits(library: Library, frameIds: readonly number[]): void {
  library.write(() =>
    library.run(
      'DELETE FROM refits WHERE frame_id IN (SELECT value FROM json_each(?))',
      JSON.stringify(frameIds),
    ),
  );
}

/** A frame that was given another label meanwhile keeps it. */
export function storeRefits(library: Library, refits: readonly Refit[], { taught, subjectId }: Course): void {
  library.write(() => {
    removeRefits(
      library,
      refits.map(({ frameId }) => frameId),
    );
    for (const refit of refits) {
      library.run(
        `INSERT INTO refits (frame_id, taught, faces) SELECT id, :taught, :faces FROM frames
         WHERE id = :frameId AND label_id IS :labelId AND subject_id IS :subjectId AND status IN ('unlabelled', 'predicted')`,
        { ...refit, taught, subjectId },
      );
    }
  });
}

export function countRefits(library: Library, { taught }: Course): number {
  return library.value('SELECT count(*) FROM refits WHERE taught = ? AND faces IS NOT NULL', taught)!;
}
