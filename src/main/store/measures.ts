import { faceToJson } from '../../contracts/face-json.ts';
import { poseMethods, type PoseMethod } from '../../contracts/pose-job.ts';
import { NO_HEAD, type FramePoses, type StoredClass } from '../../contracts/measures.ts';
import type { PosedFace } from '../../core/measures/pose/estimator.ts';
import { ANGLES } from '../../core/measures/pose/pose-tally.ts';
import type { Frame, HeadPose } from '../../core/records/frame.ts';
import { poseColumn } from './frame-columns.ts';
import type { Library } from './library.ts';
import { packFaces, unpackFaces } from './stored-faces.ts';

interface Row extends HeadPose {
  method: PoseMethod;
  class: StoredClass;
  face: Buffer | null;
}

/** Without a head, it records that none was found. A frame that has been removed meanwhile gets nothing. */
export function storePose(
  library: Library,
  frameId: number,
  { method, jobId }: { method: PoseMethod; jobId: number },
  head: PosedFace | undefined,
): void {
  library.run('DELETE FROM poses WHERE frame_id = ? AND method = ?', frameId, method);
  library.run(
    'INSERT INTO poses SELECT id, ?, ?, ?, ?, ?, ?, ? FROM frames WHERE id = ?',
    [method, jobId, head?.poseClass ?? NO_HEAD],
    ANGLES.map((angle) => (head ? Number(head.pose[angle].toFixed(2)) : null)),
    [head ? packFaces([{ box: head.box, landmarks: head.landmarks }]) : null, frameId],
  );
}

/** Of each method that has looked at the frame. */
function storedHeads(library: Library, frameId: number): Map<PoseMethod, PosedFace | undefined> {
  return new Map(
    library
      .rows<Row>('SELECT method, class, yaw, pitch, roll, face FROM poses WHERE frame_id = ?', frameId)
      .map(({ method, class: poseClass, face, ...pose }) => [
        method,
        poseClass === NO_HEAD ? undefined : { ...unpackFaces(face)[0], pose, poseClass },
      ]),
  );
}

/** The ids of the datasets in which some frames have a pose. */
export function posedDatasets(library: Library): number[] {
  return library.values(
    'SELECT DISTINCT dataset_id FROM frame_columns WHERE name IN (SELECT value FROM json_each(?))',
    JSON.stringify(poseMethods.map((method) => poseColumn({ method, field: 'class' }))),
  );
}

/** A job's frames, each with the head that `method` found in it. */
export function* withHeads(
  library: Library,
  input: Iterable<Frame[]>,
  method: PoseMethod,
): Generator<(Frame & { head?: PosedFace })[]> {
  for (const frames of input) {
    yield library.read(() =>
      frames.map((frame) => ({ ...frame, head: storedHeads(library, frame.id!).get(method) })),
    );
  }
}

export function framePoses(library: Library, frameId: number): FramePoses {
  return Object.fromEntries(
    Array.from(storedHeads(library, frameId), ([method, head]) => [
      method,
      head ? { ...faceToJson(head), pose: head.pose, poseClass: head.poseClass } : null,
    ]),
  );
}
