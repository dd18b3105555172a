import { solve } from 'ml-matrix';
import type { HeadPose } from '../records/frame.ts';
import { angleOf, scaleOf, transformShape } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../shapes/shape.ts';
import { DEGREE, rotate, rotationOf } from './angles.ts';

/** Points as x0, y0, z0, x1, ... in the camera's axes; a missing point is NaN. */
export type Solid = Float64Array;

/** Under weak perspective, a point p is seen at `scale` × (R p).xy + (x, y). */
export interface RigidFit {
  pose: HeadPose;
  scale: number;
  x: number;
  y: number;
}

const FEWEST_POINTS = 4;
const START_YAWS = [0, -40, 40, -80, 80];
const MAX_STEPS = 20;
const SETTLED = 1e-4;
/**
 * The pull of yaw, pitch and roll toward 0, for a solid about one unit wide. It decides only what the points
 * cannot: in full profile a nod and a roll are one motion.
 */
const PULLS = [0.0005, 0.002, 0.01];

export function turned(solid: Solid, pose: HeadPose): Solid {
  const rotation = rotationOf(pose);
  const result = new Float64Array(solid.length);
  for (let i = 0; i < solid.length; i += 3)
    result.set(rotate(rotation, solid[i]!, solid[i + 1]!, solid[i + 2]!), i);
  return result;
}

export function project(solid: Solid, { pose, scale, x, y }: RigidFit): Shape {
  return turned(solid, pose)
    .filter((_, i) => i % 3 < 2)
    .map((value, i) => scale * value + (i % 2 ? y : x));
}

/** The turn about the vertical that a similarity brings closest to the shape. */
function roughFit(solid: Solid, shape: Shape): RigidFit {
  const fits = START_YAWS.map((yaw) => {
    const flat = project(solid, { pose: { yaw, pitch: 0, roll: 0 }, scale: 1, x: 0, y: 0 });
    const map = fitSimilarity(flat, shape);
    const error = transformShape(map, flat).reduce((sum, v, i) => sum + ((v - shape[i]!) ** 2 || 0), 0);
    const pose = { yaw, pitch: 0, roll: angleOf(map) / DEGREE };
    return { error, fit: { pose, scale: scaleOf(map), x: map.x, y: map.y } };
  });
  return fits.reduce((best, other) => (other.error < best.error ? other : best)).fit;
}

/** One Gauss-Newton step: yaw, pitch and roll in radians, then log scale, x and y in the solid's units. */
function stepFrom(fit: RigidFit, solid: Solid, shape: Shape, points: readonly number[]): number[] {
  const { pose, scale } = fit;
  const posed = turned(solid, pose);
  const [ax, ay, az] = rotate(rotationOf(pose), -1, 0, 0);
  const [sin, cos] = [Math.sin(pose.roll * DEGREE), Math.cos(pose.roll * DEGREE)];
  const normal = Array.from({ length: 6 }, () => [0, 0, 0, 0, 0, 0]);
  const gradient = normal.map(() => [0]);
  const observe = (slopes: number[], residual: number): void =>
    slopes.forEach((slope, i) => {
      gradient[i]![0]! += slope * residual;
      for (let j = 0; j < 6; j++) normal[i]![j]! += slope * slopes[j]!;
    });
  for (const point of points) {
    const [x, y, z] = [posed[3 * point]!, posed[3 * point + 1]!, posed[3 * point + 2]!];
    // A point moves by each angle's axis crossed with it.
    observe([cos * z, ay * z - az * y, -y, x, 1, 0], (shape[2 * point]! - fit.x) / scale - x);
    observe([sin * z, az * x - ax * z, x, y, 0, 1], (shape[2 * point + 1]! - fit.y) / scale - y);
  }
  [pose.yaw, pose.pitch, pose.roll].forEach((angle, i) => {
    normal[i]![i]! += PULLS[i]!;
    gradient[i]![0]! -= PULLS[i]! * angle * DEGREE;
  });
  return solve(normal, gradient).to1DArray();
}

/** Least squares over the points that both have. Undefined if they are too few or span nothing. */
export function fitRigid(solid: Solid, shape: Shape): RigidFit | undefined {
  const points = presentPoints(shape).filter((point) => Number.isFinite(solid[3 * point]));
  if (points.length < FEWEST_POINTS) return undefined;
  let fit = roughFit(solid, shape);
  if (!(fit.scale > 1e-6)) return undefined;
  for (let count = 0; count < MAX_STEPS; count++) {
    const step = stepFrom(fit, solid, shape, points);
    const length = Math.hypot(...step);
    // The slopes hold for about half a radian.
    const [yaw = 0, pitch = 0, roll = 0, size = 0, x = 0, y = 0] = step.map(
      (v) => v / Math.max(1, 2 * length),
    );
    const { pose, scale } = fit;
    fit = {
      pose: {
        yaw: pose.yaw + yaw / DEGREE,
        pitch: pose.pitch + pitch / DEGREE,
        roll: pose.roll + roll / DEGREE,
      },
      scale: scale * Math.exp(size),
      x: fit.x + scale * x,
      y: fit.y + scale * y,
    };
    if (length < SETTLED) break;
  }
  return fit;
}
