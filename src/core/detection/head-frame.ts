import { DEGREE } from '../head-geometry/angles.ts';
import { meanHead } from '../head-geometry/pose-from-landmarks.ts';
import { project, type RigidFit } from '../head-geometry/rigid-fit.ts';
import { invert, similarity, transformShape, type Affine } from '../shapes/affine.ts';
import { face68 } from '../shapes/face-schemes.ts';
import type { Shape } from '../shapes/shape.ts';

/** A Viola-Jones box, in distances between the outer eye corners. */
const BOX_PER_EYES = 1.96;
/** Its centre, as weights on the outer eye corners and the mouth's corners. */
const CENTRE_WEIGHTS = { 36: 0.365, 45: 0.365, 48: 0.135, 54: 0.135 };

/** The frame that the head detector draws, in any view, on a `face68` shape whose head lies at `fit`. */
export function headFrame(shape: Shape, { scale, pose }: RigidFit): Affine {
  const centre = (axis: number): number =>
    Object.entries(CENTRE_WEIGHTS).reduce(
      (sum, [point, weight]) => sum + weight * shape[2 * +point + axis]!,
      0,
    );
  return similarity(BOX_PER_EYES * scale, pose.roll * DEGREE, { x: centre(0), y: centre(1) });
}

/** The mean `face68` shape, seen from the front, in a head's frame. */
export const MEAN_FACE_IN_HEAD: Shape = ((): Shape => {
  const front = { pose: { yaw: 0, pitch: 0, roll: 0 }, scale: 1, x: 0, y: 0 };
  const shape = project(meanHead(face68), front);
  return transformShape(invert(headFrame(shape, front)), shape);
})();
