import type { WantedFaces } from '../../detection/face-selection.ts';
import type { PoseClass } from '../../head-geometry/angles.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { HeadPose, Landmarks } from '../../records/frame.ts';
import { boundingBox, boxSize, type Box, type Shape } from '../../shapes/shape.ts';
import { CONFIDENT } from '../../tracking/video/track.ts';
import { boxesOfSameFace, faceAt, type Estimator } from '../interface/measured-face.ts';

/** A video is searched for new faces once in so many frames. */
const DETECTION_PERIOD = 5;

export interface PosedFace {
  pose: HeadPose;
  /** A method may classify by other evidence than its yaw. */
  poseClass: PoseClass;
  box: Box;
  landmarks?: Landmarks;
}

/** `Face` may carry what the method needs to follow it. */
export interface PoseEstimator<Face extends PosedFace = PosedFace> {
  /** Takes frames in order, as an `Estimator` does, and gives the main face of each. Its `landmarks` may spare a detection. */
  estimate(pyramid: Pyramid, follows: boolean, landmarks?: Shape): Face | undefined;
  detectAll(pyramid: Pyramid): Face[];
  /** Finds the face that has these landmarks, with no detection. `isConfident` says that they do lie on a face. */
  at(pyramid: Pyramid, landmarks: Shape, isConfident: boolean): Face | undefined;
  /** Finds a face of the frame before again, with no detection. Undefined if it is lost. */
  follow(pyramid: Pyramid, previous: Face): Face | undefined;
  /** Improves a face's pose by a tracker's landmarks, if the method fits none of its own. */
  refine?(pyramid: Pyramid, face: Face, landmarks: Landmarks): Face;
}

/** The main face has the same pose whether or not the others are wanted. They come after it, from the largest. */
export function measurePose(estimator: PoseEstimator, wanted: WantedFaces): Estimator {
  let previous: PosedFace[] = [];
  let frame = 0;
  const othersIn = (pyramid: Pyramid, follows: boolean): PosedFace[] => {
    frame = follows ? frame + 1 : 0;
    const followed = follows ? previous.flatMap((face) => estimator.follow(pyramid, face) ?? []) : [];
    const detects = frame % DETECTION_PERIOD === 0 || followed.length < previous.length;
    return detects ? [...followed, ...estimator.detectAll(pyramid)] : followed;
  };
  return (pyramid, follows, people = []) => {
    const fitted = people.find(({ confidence }) => confidence >= CONFIDENT);
    const main = estimator.estimate(pyramid, follows, fitted?.landmarks.points);
    const faces = main ? [main] : [];
    for (const face of wanted === 'all' ? othersIn(pyramid, follows) : []) {
      if (!faces.some(({ box }) => boxesOfSameFace(box, face.box))) faces.push(face);
    }
    const refined = new Map<PosedFace, PosedFace>();
    for (const { landmarks, confidence } of people) {
      // A doubtful fit in a photo is often on no face at all.
      if (!follows && confidence < CONFIDENT) continue;
      const found = faceAt(faces, boundingBox(landmarks.points));
      const face = found ?? estimator.at(pyramid, landmarks.points, confidence >= CONFIDENT);
      if (face && !found) faces.push(face);
      if (face && estimator.refine && confidence >= CONFIDENT)
        refined.set(face, estimator.refine(pyramid, face, landmarks));
    }
    // In a photo, the detector alone may prefer a head that no landmarks fit.
    const first = (follows ? undefined : refined.keys().next().value) ?? main;
    previous = faces.sort(
      (a, b) => Number(b === first) - Number(a === first) || boxSize(b.box) - boxSize(a.box),
    );
    return faces.map((face) => {
      const { box, landmarks, pose, poseClass } = refined.get(face) ?? face;
      return { box, landmarks, values: { ...pose, class: poseClass } };
    });
  };
}
