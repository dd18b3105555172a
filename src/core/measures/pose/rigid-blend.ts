// The pose network and a rigid head that is fitted to landmarks make different errors, so their angles are averaged.
import { wrapDegrees } from '../../head-geometry/angles.ts';
import type { HeadPose } from '../../records/frame.ts';
import type { Angle } from './measure.ts';

/** What brings a rigid fit's angles to those of AFLW's training photos. */
const TO_AFLW = { yawGain: 0.93, pitchOffset: 4 };

export function onAflwScale({ yaw, pitch, roll }: HeadPose): HeadPose {
  return { yaw: TO_AFLW.yawGain * yaw, pitch: pitch + TO_AFLW.pitchOffset, roll };
}

/** Moves each angle toward the other pose's, by its share. */
export function blendedPose(from: HeadPose, to: HeadPose, shares: Record<Angle, number>): HeadPose {
  const blend = (angle: Angle): number =>
    wrapDegrees(from[angle] + shares[angle] * wrapDegrees(to[angle] - from[angle]));
  return { yaw: blend('yaw'), pitch: blend('pitch'), roll: blend('roll') };
}
