import type { Metadata } from '../../core/records/frame.ts';

/** Converts radians to degrees, to a hundredth. The result is empty unless all three angles are there. */
export function poseOfAngles(radians: ArrayLike<number>): Metadata {
  const degrees = Array.from(radians, (angle) => Math.round((angle * 18_000) / Math.PI) / 100 + 0);
  if (degrees.length !== 3 || !degrees.every(Number.isFinite)) return {};
  return { pitch: degrees[0]!, yaw: degrees[1]!, roll: degrees[2]! };
}

/** Takes a rotation as Rx(pitch) Ry(yaw) Rz(roll), as OpenFace does. */
export function poseOfRotation(at: (row: number, column: number) => number): Metadata {
  return poseOfAngles([
    Math.atan2(-at(1, 2), at(2, 2)),
    Math.atan2(at(0, 2), Math.hypot(at(0, 0), at(0, 1))),
    Math.atan2(-at(0, 1), at(0, 0)),
  ]);
}
