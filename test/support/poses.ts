import { poseClass } from '../../src/core/head-geometry/angles.ts';
import { storeMeasurement } from '../../src/main/store/measures.ts';

/**
 * Stores a yaw for each frame: null is a head that was not found, and undefined a frame not looked at. A list is
 * several heads, whose boxes start at 0, 50, 100 and so on.
 */
export function addPoses(
  library,
  ids: number[],
  yaws: (number | number[] | null | undefined)[],
  method = 'auto',
) {
  library.write(() =>
    yaws.forEach((own, i) => {
      if (own === undefined) return;
      const faces = [own ?? []].flat().map((yaw, face) => ({
        box: { x: 50 * face, y: 50 * face, width: 20, height: 20 },
        values: { yaw, pitch: 5, roll: 0, class: poseClass(yaw) },
      }));
      storeMeasurement(library, ids[i], { measure: 'pose', method, faces: 'largest', jobId: 0 }, faces);
    }),
  );
}
