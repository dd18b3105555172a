/**
 * A pinned point is one that a person placed, and that refits must not move. It is stored by its coordinates and
 * applies to any version of the label that has the point there, so undoing, approving and restoring need not copy it.
 */
import type { FaceJson } from '../../../contracts/library.ts';
import type { Library } from '../../store/library.ts';

type PinnedPoint = [point: number, x: number, y: number];

function placedPoints({ landmarks }: FaceJson): PinnedPoint[] {
  const points = landmarks?.points ?? [];
  return points.flatMap((x, i): PinnedPoint[] => (i % 2 || x === null ? [] : [[i / 2, x, points[i + 1]!]]));
}

/** The pinned points of each face. */
export function pinnedPoints(library: Library, frameId: number, faces: readonly FaceJson[]): number[][] {
  const stored = library.tuples<PinnedPoint>('SELECT point, x, y FROM pins WHERE frame_id = ?', frameId);
  const places = new Set(stored.map(String));
  return faces.map((face) =>
    places.size === 0 ? [] : placedPoints(face).flatMap((pin) => (places.has(String(pin)) ? pin[0] : [])),
  );
}

/** Pins the listed points of each face, and unpins its others. */
export function storePinnedPoints(
  library: Library,
  frameId: number,
  faces: readonly FaceJson[],
  pins: readonly (readonly number[])[],
): void {
  faces.forEach((face, index) => {
    for (const pin of placedPoints(face)) {
      const sql = pins[index]?.includes(pin[0])
        ? 'INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?)'
        : 'DELETE FROM pins WHERE frame_id = ? AND point = ? AND x = ? AND y = ?';
      library.run(sql, frameId, pin);
    }
  });
}
