import { sum } from '../../numbers.ts';
import { distance, type Point } from '../../shapes/shape.ts';

export function lerp(from: number, to: number, share: number): number {
  return from + share * (to - from);
}

export function between(from: Point, to: Point, share = 0.5): Point {
  return { x: lerp(from.x, to.x, share), y: lerp(from.y, to.y, share) };
}

/** Rises smoothly from 0 at `from` to 1 at `to`, in either direction. */
export function smoothstep(from: number, to: number, value: number): number {
  const t = Math.max(0, Math.min(1, (value - from) / (to - from)));
  return t * t * (3 - 2 * t);
}

export function gaussian(x: number, y = 0): number {
  return Math.exp(-(x * x + y * y));
}

/** The Catmull-Rom spline that passes through `knots[t]` at each whole `t`. */
export function alongCurve(knots: readonly Point[], t: number): Point {
  const last = knots.length - 1;
  const i = Math.min(last - 1, Math.floor(t));
  const s = t - i;
  const b = knots[i]!;
  const c = knots[i + 1]!;
  const a = knots[i - 1] ?? between(c, b, 2);
  const d = knots[i + 2] ?? between(b, c, 2);
  const cubic = (p: number, q: number, r: number, u: number): number =>
    q + 0.5 * s * (r - p + s * (2 * p - 5 * q + 4 * r - u + s * (3 * (q - r) + u - p)));
  return { x: cubic(a.x, b.x, c.x, d.x), y: cubic(a.y, b.y, c.y, d.y) };
}

/** `count` points, evenly spaced on the spline from its first knot to its last. */
export function resampled(knots: readonly Point[], count: number): Point[] {
  const lengths = knots.slice(1).map((knot, i) => distance(knot, knots[i]!));
  const total = sum(lengths);
  return Array.from({ length: count }, (_, n) => {
    let left = (total * n) / (count - 1);
    let i = 0;
    while (i < lengths.length - 1 && left > lengths[i]!) left -= lengths[i++]!;
    return alongCurve(knots, i + left / lengths[i]!);
  });
}

/** Gives the distance to a polygon's nearest edge, which is positive inside it. */
export function signedDistance(polygon: readonly Point[], { x, y }: Point): number {
  let nearest = Infinity;
  let inside = false;
  let a = polygon.at(-1)!;
  for (const b of polygon) {
    const dx = b.x - a.x;
    const dy = b.y - a.y;
    const t = Math.max(0, Math.min(1, ((x - a.x) * dx + (y - a.y) * dy) / (dx * dx + dy * dy)));
    const gapX = a.x + t * dx - x;
    const gapY = a.y + t * dy - y;
    nearest = Math.min(nearest, gapX * gapX + gapY * gapY);
    if (a.y > y !== b.y > y && x < a.x + ((y - a.y) * dx) / dy) inside = !inside;
    a = b;
  }
  return Math.sqrt(nearest) * (inside ? 1 : -1);
}
