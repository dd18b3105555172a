import type { FaceJson } from '../../contracts/library.ts';
import type { Look } from './markers.ts';
import type { Overlay } from './overlay.ts';

/** With `onEdit`, the points can be dragged, and it gets all the faces after each drop. */
export function overlaysOf(
  key: string,
  faces: readonly FaceJson[],
  look: Look,
  onEdit?: (faces: FaceJson[]) => void,
): Overlay[] {
  return faces.map(({ landmarks, box }, index) => {
    const overlay = { key: `${key}-${index}`, look, box };
    if (!landmarks) return overlay;
    return {
      ...overlay,
      landmarks: { ...landmarks, points: Float64Array.from(landmarks.points, (value) => value ?? NaN) },
      onEdit:
        onEdit &&
        ((moved) => {
          const points = Array.from(moved, (value) => (Number.isNaN(value) ? null : value));
          onEdit(faces.with(index, { box, landmarks: { ...landmarks, points } }));
        }),
    };
  });
}
