import { span } from './scheme.ts';
import { distance, pointAt, type Shape } from './shape.ts';

/** Farthest-point sampling: each next point is the farthest from those already taken. */
export function farthestPoints(mean: Shape, count: number): number[] {
  const all = span(0, mean.length / 2 - 1);
  if (count >= all.length) return all;
  const gaps = all.map((point) => 10 + distance(pointAt(mean, point), { x: 0, y: 0 }));
  const taken: number[] = [];
  while (taken.length < count) {
    const next = gaps.indexOf(Math.max(...gaps));
    taken.push(next);
    for (const point of all)
      gaps[point] = Math.min(gaps[point]!, distance(pointAt(mean, point), pointAt(mean, next)));
  }
  return taken.sort((a, b) => a - b);
}
