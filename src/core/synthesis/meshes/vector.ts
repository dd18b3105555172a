import { rotate, type Rotation } from '../../head-geometry/angles.ts';

export type Vector = [number, number, number];

export function vectorAt(points: ArrayLike<number>, index: number): Vector {
  return [points[3 * index]!, points[3 * index + 1]!, points[3 * index + 2]!];
}

/** a + times b. */
export function plus(a: Vector, b: Vector, times = 1): Vector {
  return [a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]];
}

export function minus(a: Vector, b: Vector): Vector {
  return plus(a, b, -1);
}

export function cross(a: Vector, b: Vector): Vector {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function normalised(a: Vector): Vector {
  return plus([0, 0, 0], a, 1 / Math.hypot(...a));
}

export function meanOf(vectors: Vector[]): Vector {
  return vectors.reduce((sum, vector) => plus(sum, vector, 1 / vectors.length), [0, 0, 0]);
}

export function inverseOf(r: Rotation): Rotation {
  return [r[0], r[3], r[6], r[1], r[4], r[7], r[2], r[5], r[8]];
}

/** Applies `first`, then `second`. */
export function chained(first: Rotation, second: Rotation): Rotation {
  const back = inverseOf(first);
  const row = (index: number): Vector => rotate(back, ...vectorAt(second, index));
  return [...row(0), ...row(1), ...row(2)];
}
