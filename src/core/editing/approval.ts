import type { Face } from '../records/frame.ts';
import { presentPoints } from '../shapes/shape.ts';

export function hasPlacedPoints({ landmarks }: Face): boolean {
  return landmarks !== undefined && presentPoints(landmarks.points).length > 0;
}

/** Why a frame with these faces cannot be approved, if it cannot. A box alone, or no face at all, is a valid label. */
export function approvalRefusal(faces: readonly Face[]): string | undefined {
  return faces.some((face) => face.landmarks && !hasPlacedPoints(face))
    ? 'A face with no points cannot be approved. Place its points, or delete the face.'
    : undefined;
}
