import { faceToJson } from '../../../contracts/face-json.ts';
import { faceConverter } from '../../../core/records/convert-face.ts';
import type { Face, Provenance } from '../../../core/records/frame.ts';
import { idsByPlace, withFoundIds, withIds, withKnownIds } from '../../../core/tracking/face-ids.ts';
import { frameById, type JoinedFrame } from '../../store/frames.ts';
import { isPartlyCorrected } from '../../store/labels.ts';
import type { Library } from '../../store/library.ts';
import { unpackFaces } from '../../store/stored-faces.ts';
import { pinnedPoints } from '../annotate/pinned-points.ts';
import { originalVersion } from '../export/export-source.ts';
import type { Run } from '../track/runs.ts';

/** A face that was added where the run had none is looked for in the run's frames up to this far away. */
const SEARCHED_FRAMES = 250;

/** A face of the run, or the person's work that takes its place, which has no `confidence`. */
export interface StudyFace extends Face<'stored'>, Provenance {
  id: number;
}

function hasSameLandmarks({ landmarks: a }: Face, { landmarks: b }: Face): boolean {
  const text = (numbers: ArrayLike<number> = []): string => Array.from(numbers).join();
  return text(a?.points) === text(b?.points) && text(a?.hidden) === text(b?.hidden);
}

/** Gives each face the id of the tracked person in its place, in this frame or else in the nearest that has one. */
function identified(library: Library, run: Run, frame: JoinedFrame, faces: Face[], tracked: Face[]): Face[] {
  // A label's own ids may be those of another run, so they count only for a face that was moved far.
  let known = withFoundIds(faces, idsByPlace(faces, tracked));
  if (frame.video_frame < 0 || known.every(({ id }) => id !== undefined)) return known;
  const nearby = library.values<Buffer>(
    `SELECT faces FROM frames CROSS JOIN run_frames ON run_id = :runId AND frame_id = id
     WHERE dataset_id = :dataset_id AND name = :name AND found
       AND video_frame BETWEEN :video_frame - ${SEARCHED_FRAMES} AND :video_frame + ${SEARCHED_FRAMES}
     ORDER BY abs(video_frame - :video_frame)`,
    { ...frame, runId: run.id },
  );
  for (const packed of nearby) {
    const missing = withIds(unpackFaces(packed)).filter(({ id }) => !tracked.some((face) => face.id === id));
    known = withKnownIds(known, missing);
    if (known.every(({ id }) => id !== undefined)) break;
  }
  return known;
}

/**
 * Applies what was done to a frame in Annotate to the run's faces. A face that a person checked replaces the run's,
 * and one that they deleted goes. The run's other faces stay, including any that the label never had.
 */
export function correctedFaces(
  library: Library,
  run: Run,
  frameId: number,
  tracked: StudyFace[],
): { faces: StudyFace[]; checked: boolean } {
  const frame = frameById(library, frameId);
  const { kind, author, faces: packed } = originalVersion(library, frame.label_id!);
  if (kind === 'imported') return { faces: tracked, checked: false };
  const labelled = identified(library, run, frame, unpackFaces(packed), tracked);
  const pins = isPartlyCorrected(library, frameId)
    ? pinnedPoints(library, frameId, labelled.map(faceToJson))
    : [];
  const convert = faceConverter(() => run.scheme);
  const status = kind === 'predicted' ? 'corrected' : kind;
  const checked = withIds(labelled, tracked)
    .filter((face, i) => face.landmarks && (kind !== 'predicted' || pins[i]?.length))
    .map(({ id, landmarks }): StudyFace => {
      const { face } = convert({ landmarks });
      const values = tracked.find((own) => hasSameLandmarks(own, face))?.values;
      return { ...face, id, values, status, author };
    })
    // A label that shares no point with the run's scheme cannot stand in for the run's face.
    .filter(({ landmarks }) => landmarks?.points.some(Number.isFinite));
  const history = library.values<Buffer>('SELECT faces FROM labels WHERE frame_id = ?', frameId);
  const shown = new Set(history.flatMap((version) => idsByPlace(unpackFaces(version), tracked)));
  const isDeleted = ({ id }: StudyFace): boolean => shown.has(id) && !labelled.some((face) => face.id === id);
  const faces = [
    ...tracked.flatMap((own) => checked.find(({ id }) => id === own.id) ?? (isDeleted(own) ? [] : own)),
    ...checked.filter(({ id }) => !tracked.some((own) => own.id === id)),
  ];
  return { faces, checked: kind !== 'predicted' && faces.length === checked.length };
}
