import { faceOf } from '../../contracts/face-json.ts';
import type { FaceJson } from '../../contracts/library.ts';
import { doubtfulPoints } from './doubt.ts';
import type { Look } from './markers.ts';
import type { Overlay } from './overlay.ts';

export function overlaysOf(key: string, faces: readonly FaceJson[], look: Look): Overlay[] {
  return faces.map((face, index) => ({
    ...faceOf(face),
    key: `${key}-${index}`,
    look,
    doubtful: doubtfulPoints(face.pointConfidence).filter(
      (point) => !face.landmarks?.hidden?.includes(point),
    ),
  }));
}
