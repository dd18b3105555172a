import type { WindowNetwork } from '../../detection/window-network.ts';
import { fitHead } from '../../head-geometry/pose-from-landmarks.ts';
import type { RigidFit } from '../../head-geometry/rigid-fit.ts';
import type { Landmarks } from '../../records/frame.ts';
import { face68 } from '../../shapes/face-schemes.ts';
import type { FaceEstimator, FaceMeasure } from '../interface/face-measure.ts';
import type { NumberField } from '../interface/measure.ts';
import { poseAtLandmarks } from './appearance-estimator.ts';
import { ANGLE_FIELDS, POSE } from './measure.ts';
import { blendedPose, onAflwScale } from './rigid-blend.ts';

const RIGID_SHARES = { yaw: 0.4, pitch: 0.4, roll: 0.4 };

export const TRACKED_POSE: FaceMeasure = { name: POSE.name, label: POSE.label, fields: ANGLE_FIELDS };

function pixelField(name: string, label: string, axis?: 'x' | 'y'): NumberField {
  return { name, label, unit: ' px', range: [0, 8192], decimals: 2, bins: 'quantiles', axis };
}

export const HEAD: FaceMeasure = {
  name: 'head',
  label: 'head position and size',
  fields: [
    pixelField('head_x', 'head x', 'x'),
    pixelField('head_y', 'head y', 'y'),
    pixelField('head_size', 'head size'),
  ],
};

/** Both measures need the fit, which takes longer than the rest of either. */
let last: { landmarks: Landmarks; fit: RigidFit | undefined } | undefined;

function rigidFitOf(landmarks: Landmarks): RigidFit | undefined {
  if (last?.landmarks !== landmarks) last = { landmarks, fit: fitHead(landmarks.points, face68) };
  return last.fit;
}

/** The size is the distance that the outer eye corners would have if the head faced the camera. */
export const estimateHead: FaceEstimator = ({ landmarks }) => {
  const fit = rigidFitOf(landmarks);
  return { head_x: fit?.x, head_y: fit?.y, head_size: fit?.scale };
};

export function trackedPoseEstimator(network: WindowNetwork): FaceEstimator {
  return ({ pyramid, landmarks }) => {
    const fit = rigidFitOf(landmarks);
    if (!fit) return {};
    const seen = poseAtLandmarks(network, pyramid, landmarks.points, fit);
    return { ...blendedPose(seen, onAflwScale(fit.pose), RIGID_SHARES) };
  };
}
