import { Matrix, solve } from 'ml-matrix';
import type { HeadPose } from '../records/frame.ts';
import { angleOf, scaleOf, transformPoint } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { presentPoints, type Shape } from '../shapes/shape.ts';
import { DEGREE, rotate, rotationOf } from './angles.ts';

/** Points as x0, y0, z0, x1, ... in the camera's axes; a missing point is NaN. */
export type Shape3D = Float64Array;

/** Under weak perspective, a point p is seen at `scale` × (R p).xy + (x, y). */
export interface RigidFit {
  pose: HeadPose;
  scale: number;
  x: number;
  y: number;
}

const MIN_POINTS = 4;
const START_YAWS = [0, -40, 40, -80, 80];
const MAX_STEPS = 20;
/**
 * The pull of yaw, pitch and roll toward 0, for a solid about one unit wide. It decides only what the points
 * cannot: in full profile a nod and a roll are one motion.
 */
const ANGLE_RIDGES = [0.0005, 0.002, 0.01];

export function rotateShape(shape3D: Shape3D, pose: HeadPose): Shape3D {
  const [a, b, c, d, e, f, g, h, k] = rotationOf(pose);
  const result = new Float64Array(shape3D.length);
  for (let i = 0; i < shape3D.length; i += 3) {
    const x = shape3D[i]!;
    const y = shape3D[i + 1]!;
    const z = shape3D[i + 2]!;
    result[i] = a * x + b * y + c * z;
    result[i + 1] = d * x + e * y + f * z;
    result[i + 2] = g * x + h * y + k * z;
  }
  return result;
}

export function project(shape3D: Shape3D, { pose, scale, x, y }: RigidFit): Shape {
  return rotateShape(shape3D, pose)
    .filter((_, i) => i % 3 < 2)
    .map((value, i) => scale * value + (i % 2 ? y : x));
}

/** The turn about the vertical that a similarity brings closest to the shape. */
function initialFit(shape3D: Shape3D, shape: Shape, points: readonly number[]): RigidFit {
  const flat = new Float64Array(shape.length).fill(NaN);
  const fits = START_YAWS.map((yaw) => {
    const pose = { yaw, pitch: 0, roll: 0 };
    const [across, , deep] = rotationOf(pose);
    for (const point of points) {
      flat[2 * point] = across * shape3D[3 * point]! + deep * shape3D[3 * point + 2]!;
      flat[2 * point + 1] = shape3D[3 * point + 1]!;
    }
    const map = fitSimilarity(flat, shape);
    let error = 0;
    for (const point of points) {
      const { x, y } = transformPoint(map, { x: flat[2 * point]!, y: flat[2 * point + 1]! });
      error += (x - shape[2 * point]!) ** 2 + (y - shape[2 * point + 1]!) ** 2;
    }
    pose.roll = angleOf(map) / DEGREE;
    return { error, fit: { pose, scale: scaleOf(map), x: map.x, y: map.y } };
  });
  return fits.reduce((best, other) => (other.error < best.error ? other : best)).fit;
}

const UNKNOWNS = 6;
const ROW = UNKNOWNS + 1;
/** The lower half of a step's normal equations, each row ending in its right-hand side. */
const sums = new Float64Array(UNKNOWNS * ROW);

/** Adds one coordinate of a point, with its slopes by the angles and the size. `shift` is the unknown along it. */
function addResidual(
  yaw: number,
  pitch: number,
  roll: number,
  size: number,
  shift: 4 | 5,
  residual: number,
): void {
  const add = (row: number, derivative: number): void => {
    const at = ROW * row;
    sums[at]! += derivative * yaw;
    sums[at + 1]! += derivative * pitch;
    sums[at + 2]! += derivative * roll;
    sums[at + 3]! += derivative * size;
    sums[at + UNKNOWNS]! += derivative * residual;
  };
  add(0, yaw);
  add(1, pitch);
  add(2, roll);
  add(3, size);
  add(shift, 1);
  sums[ROW * shift + shift]!++;
}

/** One Gauss-Newton step: yaw, pitch and roll in radians, then log scale, x and y in the solid's units. */
function gaussNewtonStep(fit: RigidFit, shape3D: Shape3D, shape: Shape, points: readonly number[]): number[] {
  const { pose, scale } = fit;
  const posed = rotateShape(shape3D, pose);
  const [ax, ay, az] = rotate(rotationOf(pose), -1, 0, 0);
  const [sin, cos] = [Math.sin(pose.roll * DEGREE), Math.cos(pose.roll * DEGREE)];
  sums.fill(0);
  for (const point of points) {
    const x = posed[3 * point]!;
    const y = posed[3 * point + 1]!;
    const z = posed[3 * point + 2]!;
    // A point moves by each angle's axis crossed with it.
    addResidual(cos * z, ay * z - az * y, -y, x, 4, (shape[2 * point]! - fit.x) / scale - x);
    addResidual(sin * z, az * x - ax * z, x, y, 5, (shape[2 * point + 1]! - fit.y) / scale - y);
  }
  const normal = new Matrix(UNKNOWNS, UNKNOWNS);
  const gradient = new Matrix(UNKNOWNS, 1);
  for (let i = 0; i < UNKNOWNS; i++) {
    for (let j = 0; j <= i; j++) normal.set(i, j, sums[ROW * i + j]!).set(j, i, sums[ROW * i + j]!);
    gradient.set(i, 0, sums[ROW * i + UNKNOWNS]!);
  }
  [pose.yaw, pose.pitch, pose.roll].forEach((angle, i) => {
    normal.set(i, i, normal.get(i, i) + ANGLE_RIDGES[i]!);
    gradient.set(i, 0, gradient.get(i, 0) - ANGLE_RIDGES[i]! * angle * DEGREE);
  });
  return solve(normal, gradient).to1DArray();
}

/**
 * Least squares over the points that both have. Undefined if they are too few or span nothing.
 * It stops after a step that is shorter than `tolerance`, in radians.
 */
export function fitRigid(shape3D: Shape3D, shape: Shape, tolerance = 1e-4): RigidFit | undefined {
  const points = presentPoints(shape).filter((point) => Number.isFinite(shape3D[3 * point]));
  if (points.length < MIN_POINTS) return undefined;
  let fit = initialFit(shape3D, shape, points);
  if (!(fit.scale > 1e-6)) return undefined;
  for (let count = 0; count < MAX_STEPS; count++) {
    const step = gaussNewtonStep(fit, shape3D, shape, points);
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
    if (length < tolerance) break;
  }
  return fit;
}
