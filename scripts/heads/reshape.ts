import { Matrix, solve } from 'ml-matrix';
import type { Random } from '../../src/core/random.ts';
import { span } from '../../src/core/shapes/scheme.ts';
import { plus, vectorAt, type Vector } from '../../src/core/synthesis/meshes/vector.ts';

// Lengths are in eye distances, from between the eyes: x to the right, y down, z toward the back of the head.

/** The inner lips nearly coincide, and would tear the warp. */
const CONTROLS = span(0, 59);
/** These stay where they are: the crown, the back of the skull, the nape, the chest and the shoulders. */
const ANCHORS: Vector[] = [
  [0, -1.4, 0.9],
  [0, -0.2, 2.2],
  [0, 1.3, 2],
  [0, 2.3, 0.5],
  [-2, 2.2, 1.6],
  [2, 2.2, 1.6],
];
const SMOOTHING = 0.03;
/** Landmarks whose surroundings move in depth: how far at most, and over what radius. */
const RELIEF = [
  { point: 30, reach: 0.08, radius: 0.17 },
  { point: 27, reach: 0.04, radius: 0.14 },
  { point: 21, reach: 0.05, radius: 0.5 },
  { point: 62, reach: 0.05, radius: 0.22 },
  { point: 8, reach: 0.09, radius: 0.35 },
];

function apart(a: Vector, b: Vector): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

export function mapPoints(
  points: Float64Array,
  move: (point: Vector, index: number) => Vector,
): Float64Array {
  const moved = new Float64Array(points.length);
  for (let i = 0; 3 * i < points.length; i++) moved.set(move(vectorAt(points, i), i), 3 * i);
  return moved;
}

/** Gives a head another profile: its depth, nose, brow, lips and chin. */
export function randomRelief(landmarks: Float64Array, random: Random): (point: Vector) => Vector {
  const stretch = 1 + random.within(0.1);
  const bumps = RELIEF.map(({ point, reach, radius }) => ({
    centre: vectorAt(landmarks, point),
    height: random.within(reach),
    radius,
  }));
  return (point) => {
    const lifts = bumps.map(
      ({ centre, height, radius }) => height * Math.exp(-((apart(point, centre) / radius) ** 2)),
    );
    return [point[0], point[1], lifts.reduce((sum, lift) => sum + lift, stretch * point[2])];
  };
}

/** The smoothest warp of space that takes one set of 68 landmarks to another: a biharmonic spline. */
export function warpBetween(from: Float64Array, to: Float64Array): (point: Vector) => Vector {
  const knots = [...CONTROLS.map((point) => vectorAt(from, point)), ...ANCHORS];
  const shifts = knots.map((knot, i) => (i < CONTROLS.length ? plus(vectorAt(to, i), knot, -1) : [0, 0, 0]));
  const system = knots.map((a, i) => [...knots.map((b, j) => (i === j ? SMOOTHING : -apart(a, b))), 1]);
  const weights = solve(
    new Matrix([...system, [...knots.map(() => 1), 0]]),
    new Matrix([...shifts, [0, 0, 0]]),
  ).to2DArray() as Vector[];
  return (point) =>
    knots.reduce((sum, knot, i) => plus(sum, weights[i]!, -apart(point, knot)), plus(point, weights.at(-1)!));
}
