import { rotate, type Rotation } from '../../head-geometry/angles.ts';
import type { Point } from '../../shapes/shape.ts';
import { inverseOf, minus, plus, type Vector } from './vector.ts';

/** A pinhole that looks at a point of a mesh. Lengths are the mesh's own. */
export interface MeshCamera {
  /** From the mesh's axes to the camera's. */
  rotation: Rotation;
  target: Vector;
  distance: number;
  /** In pixels. */
  focal: number;
  /** Where the target appears. */
  centre: Point;
  /** The side of the square picture. */
  size: number;
}

/** x and y in pixels, and the depth along the line of sight. */
export function project({ rotation, target, distance, focal, centre }: MeshCamera, point: Vector): Vector {
  const [x, y, z] = rotate(rotation, ...minus(point, target));
  const depth = distance + z;
  return [centre.x + (focal * x) / depth, centre.y + (focal * y) / depth, depth];
}

export function unproject(camera: MeshCamera, [x, y, depth]: Vector): Vector {
  const { rotation, target, distance, focal, centre } = camera;
  const scale = depth / focal;
  const offset = rotate(
    inverseOf(rotation),
    scale * (x - centre.x),
    scale * (y - centre.y),
    depth - distance,
  );
  return plus(target, offset);
}
