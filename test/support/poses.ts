import { poseClass } from '../../src/core/head-geometry/angles.ts';
import { storePose } from '../../src/main/store/measures.ts';

/** Stores a yaw for each frame: null is a head that was not found, and undefined a frame not looked at. */
export function addPoses(library, ids: number[], yaws: (number | null | undefined)[], method: any = 'auto') {
  const box = { x: 0, y: 0, width: 20, height: 20 };
  library.write(() =>
    yaws.forEach((yaw, i) => {
      if (yaw === undefined) return;
      const head =
        yaw === null ? undefined : { pose: { yaw, pitch: 5, roll: 0 }, poseClass: poseClass(yaw), box };
      storePose(library, ids[i], { method, jobId: 0 }, head);
    }),
  );
}
