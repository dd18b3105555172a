import type { TaughtParams } from '../../../contracts/teaching-jobs.ts';
import { faceSize } from '../../../core/editing/face-size.ts';
import type { Start } from '../../../core/editing/suggester.ts';
import { InputError } from '../../../core/errors.ts';
import type { Face, Landmarks } from '../../../core/records/frame.ts';
import { schemeById } from '../../../core/shapes/schemes.ts';
import { boundingBox, boxCentre, distance, type Box, type Shape } from '../../../core/shapes/shape.ts';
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

/** A frame with no points but a model's. Some databases come with boxes alone. */
const OPEN_TO_REFIT = `status IN ('unlabelled', 'predicted', 'imported') AND NOT labelled`;

/**
 * Those of some frames whose refit is missing or out of date, in the order given. A prediction that a person
 * interpolated, or chose after the newest lesson, is left alone.
 */
export function dueAmong(library: Library, ids: readonly number[], course: Course): number[] {
  const { subjectId, taught, newest } = course;
  return library.values(
    `SELECT frames.id FROM json_each(:ids) AS wanted CROSS JOIN frames ON frames.id = wanted.value
     LEFT JOIN refits ON refits.frame_id = frames.id LEFT JOIN labels ON labels.id = label_id
     WHERE subject_id IS :subjectId AND taught IS NOT :taught AND (:taught IS NULL OR
       ${OPEN_TO_REFIT} AND NOT changed AND NOT missing AND fault IS NULL
       AND (action IS NOT 'edit' OR labels.id < :newest) AND (note IS NOT :interpolate OR action = 'undo'))
     ORDER BY wanted.key`,
    { ids: JSON.stringify(ids), subjectId, taught, newest, interpolate: INTERPOLATE },
  );
}

/** The subject's among some faces: in a video the nearest to where they were corrected, otherwise the largest. */
function subjectsOf(faces: readonly Face[], frame: FrameRow, { latest }: Course): Face | undefined {
  const known = boxCentre(boundingBox(latest!.points));
  const around = ({ landmarks, box }: Face): Box => (landmarks ? boundingBox(landmarks.points) : box!);
  const oddness = (box: Box): number =>
    frame.video_frame < 0 ? -box.width * box.height : distance(boxCentre(box), known);
  return faces
    .filter(({ landmarks, box }) => (landmarks ? faceSize(landmarks.points) > 0 : box))
    .sort((a, b) => oddness(around(a)) - oddness(around(b)))[0];
}

function startAt(face: Face | undefined): Start {
  if (face?.landmarks) return { kind: 'refit', points: face.landmarks.points, pins: [] };
  return face?.box ? { kind: 'box', box: face.box } : { kind: 'detect' };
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
  const own = subjectsOf(faces, frame, course);
  const { scheme } = own?.landmarks ?? course.latest!;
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
        start: startAt(own),
      },
      { input: input(), background: true },
    );
    const fitted = subjectsOf(
      found.map((landmarks) => ({ landmarks })),
      frame,
      course,
    );
    if (!fitted) return failed;
    const face = { box: own?.box, ...fitted };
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
         WHERE id = :frameId AND label_id IS :labelId AND subject_id IS :subjectId AND ${OPEN_TO_REFIT}`,
        { ...refit, taught, subjectId },
      );
    }
  });
}

export function countRefits(library: Library, { taught }: Course): number {
  return library.value('SELECT count(*) FROM refits WHERE taught = ? AND faces IS NOT NULL', taught)!;
}
