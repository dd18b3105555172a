import { faceOf } from '../../contracts/face-json.ts';
import type { FaceJson } from '../../contracts/library.ts';
import { lowConfidencePoints } from './confidence.ts';
import type { MarkerStyle } from '../../core/report/markers.ts';
import type { Overlay } from './overlay.ts';

export function overlaysOf(key: string, faces: readonly FaceJson[], style: MarkerStyle): Overlay[] {
  return faces.map((face, index) => ({
    ...faceOf(face),
    key: `${key}-${index}`,
    style,
    doubtful: lowConfidencePoints(face.pointConfidence).filter(
      (point) => !face.landmarks?.hidden?.includes(point),
    ),
  }));
}
