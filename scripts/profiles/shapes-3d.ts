import { Matrix, solve } from 'ml-matrix';
import { rotate, rotationOf } from '../../src/core/head-geometry/angles.ts';
import { meanHead } from '../../src/core/head-geometry/pose-from-landmarks.ts';
import {
  fitRigid,
  project,
  rotateShape,
  type RigidFit,
  type Shape3D,
} from '../../src/core/head-geometry/rigid-fit.ts';
import { pointErrors } from '../../src/core/metrics/face-error.ts';
import type { Random } from '../../src/core/random.ts';
import { face68 } from '../../src/core/shapes/face-schemes.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { pointAt, selectPoints, type Shape } from '../../src/core/shapes/shape.ts';
import { inverseOf, plus, vectorAt, type Vector } from '../../src/core/synthesis/meshes/vector.ts';

export const POINTS: number[] = span(0, face68.pointCount - 1);
const CHIN = 8;
const LAST_OF_JAW = 16;
/** The mean head's jaw comes from outlines, which lie in front of the bone. */
const JAW_DEEPENING = 1.3;
/** Beyond this yaw, a frontal model's far jaw is the outline of the cheek. */
const OUTLINE_YAW = 10;
/** How many views the mean head weighs against a subject's own. */
const PRIOR_WEIGHT = 0.4;
const ROUNDS = 4;

/** The brow, the nose, the lips and the chin: a point, how far its neighbours follow it, and how much it varies. */
const PROMINENCES = [
  { point: 27, reach: 0.3, deviation: 0.03 },
  { point: 30, reach: 0.2, deviation: 0.045 },
  { point: 62, reach: 0.25, deviation: 0.035 },
  { point: CHIN, reach: 0.35, deviation: 0.06 },
];

export const MEAN_SOLID: Shape3D = meanHead(face68).map((value, i) =>
  i % 3 === 2 && i < 3 * (LAST_OF_JAW + 1) ? JAW_DEEPENING * value : value,
);

function solidOf(place: (point: number) => Vector): Shape3D {
  return Float64Array.from(POINTS.flatMap(place));
}

function twinOf(solid: Shape3D, point: number): Vector {
  const [x, y, z] = vectorAt(solid, face68.mirror[point]!);
  return [-x, y, z];
}

export function isFarJaw(point: number, yaw: number): boolean {
  return Math.abs(yaw) > OUTLINE_YAW && point <= LAST_OF_JAW && (point - CHIN) * yaw < 0;
}

export function without(shape: Shape, isLeftOut: (point: number) => boolean): Shape {
  return selectPoints(
    shape,
    POINTS.map((point) => (isLeftOut(point) ? -1 : point)),
  );
}

export function withoutFarJaw(shape: Shape, yaw: number): Shape {
  return without(shape, (point) => isFarJaw(point, yaw));
}

/** The jaw is too loosely defined to be used. */
export function placeSolid(solid: Shape3D, shape: Shape): RigidFit {
  return fitRigid(
    solid,
    without(shape, (point) => point <= LAST_OF_JAW && point !== CHIN),
  )!;
}

/** The mean head with another profile line. */
export function variedSolid(random: Random): Shape3D {
  const bumps = PROMINENCES.map((bump) => ({ ...bump, height: bump.deviation * random.normal() }));
  return solidOf((point) => {
    const own = vectorAt(MEAN_SOLID, point);
    return bumps.reduce((moved, { point: top, reach, height }) => {
      const gap = Math.hypot(...plus(own, vectorAt(MEAN_SOLID, top), -1));
      return plus(moved, [0, 0, height], Math.exp(-0.5 * (gap / reach) ** 2));
    }, own);
  });
}

/** The points of a label at the depths of `solid`, in the head's own axes. The far jaw mirrors the near one. */
export function lifted(label: Shape, solid: Shape3D, fit: RigidFit): Shape3D {
  const depths = rotateShape(solid, fit.pose);
  const back = inverseOf(rotationOf(fit.pose));
  const seen = solidOf((point) => {
    const { x, y } = pointAt(label, point);
    return rotate(back, (x - fit.x) / fit.scale, (y - fit.y) / fit.scale, depths[3 * point + 2]!);
  });
  return solidOf((point) => (isFarJaw(point, fit.pose.yaw) ? twinOf(seen, point) : vectorAt(seen, point)));
}

/** The symmetric solid that explains one person's shapes best, by least squares on it and the poses in turn. */
export function triangulated(shapes: readonly Shape[], start: Shape3D): Shape3D {
  let solid = start;
  for (let round = 0; round < ROUNDS; round++) {
    const views = shapes.map((shape) => {
      const fit = placeSolid(solid, shape);
      return { shape, ...fit, rotation: rotationOf(fit.pose) };
    });
    solid = solidOf((point) => {
      const rows = Matrix.eye(3, 3, Math.sqrt(PRIOR_WEIGHT)).to2DArray();
      const seen: number[] = plus([0, 0, 0], vectorAt(MEAN_SOLID, point), Math.sqrt(PRIOR_WEIGHT));
      for (const { shape, rotation, scale, x, y } of views) {
        for (const side of [1, -1]) {
          const at = pointAt(shape, side > 0 ? point : face68.mirror[point]!);
          if (Number.isNaN(at.x)) continue;
          rows.push(...[0, 3].map((row) => [side * rotation[row]!, rotation[row + 1]!, rotation[row + 2]!]));
          seen.push((at.x - x) / scale, (at.y - y) / scale);
        }
      }
      const design = new Matrix(rows);
      const across = design.transpose();
      return solve(across.mmul(design), across.mmul(Matrix.columnVector(seen))).to1DArray() as Vector;
    });
  }
  return solid;
}

/** The shape that the solid would have in place of `shape`, and the mean gap between the two, in face units. */
export function rigidApproximation(
  solid: Shape3D,
  shape: Shape,
): { fit: RigidFit; rigid: Shape; gap: number } {
  const fit = placeSolid(solid, shape);
  const rigid = project(solid, fit);
  return { fit, rigid, gap: pointErrors(shape, rigid, POINTS).mean / fit.scale };
}
