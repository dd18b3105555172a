import { WindowNetwork } from '../../detection/window-network.ts';
import type { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import type { Values } from '../../records/frame.ts';
import type { Affine } from '../../shapes/affine.ts';
import type { FaceEstimator } from '../interface/face-measure.ts';
import { eyeFrame, eyeOpening, EYES, isEyeHidden } from './eye-geometry.ts';
import type { EyeModel } from './eye-model.ts';

/** The log odds under which an eye counts as covered. They are set so that an uncovered eye is rarely lost. */
const MIN_SIGHT = 1.5;

/** Gives a function that says whether an `eyeFrame` lies in the picture, on an eye that nothing covers. */
export function createSightCheck(
  kernels: Kernels,
  model: EyeModel,
): (pyramid: Pyramid, frame: Affine) => boolean {
  const sight = new WindowNetwork(kernels, model.sight);
  return (pyramid, frame) => pyramid.contains(frame) && sight.predict(pyramid, frame)[0]! >= MIN_SIGHT;
}

/** Leaves out an eye that is turned away or out of sight. */
export function createEyeEstimator(kernels: Kernels, model: EyeModel): FaceEstimator {
  const isInSight = createSightCheck(kernels, model);
  return ({ pyramid, landmarks }) => {
    const values: Values = {};
    for (const eye of EYES) {
      const frame = eyeFrame(landmarks.points, eye);
      if (frame && !isEyeHidden(landmarks, eye) && isInSight(pyramid, frame))
        values[`eye_open_${eye.side}`] = eyeOpening(landmarks.points, eye);
    }
    return values;
  };
}
