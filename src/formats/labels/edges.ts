import type { Scheme } from '../../core/shapes/scheme.ts';

/** Lists the pairs of points that a scheme's lines join. */
export function edgesOf(scheme: Scheme): [number, number][] {
  return scheme.parts.flatMap(({ points, closed }) =>
    points
      .slice(0, closed && points.length > 2 ? undefined : -1)
      .map((point, i): [number, number] => [point, points[(i + 1) % points.length]!]),
  );
}
