import { pointTitle } from '../shapes/point-names.ts';
import { span, type Scheme, type SchemePart } from '../shapes/scheme.ts';
import { distance, pointAt, presentPoints, type Shape } from '../shapes/shape.ts';

/** A way to number points wrongly: point `points[i]` lies under the number `sources[i]`. */
export interface Swap {
  points: readonly number[];
  sources: readonly number[];
  whole?: boolean;
  reason: string;
}

/** Guesses the mirror pairs of a scheme that does not state them. */
function guessedMirror(typicalLabel: Shape): number[] {
  const points = span(0, typicalLabel.length / 2 - 1);
  return points.map((point) => {
    const { x, y } = pointAt(typicalLabel, point);
    const away = (other: number): number => distance({ x: -x, y }, pointAt(typicalLabel, other));
    return points.reduce((best, other) => (away(other) < away(best) ? other : best), point);
  });
}

function renumberings({ name, points, closed }: SchemePart): Swap[] {
  const turned = (order: readonly number[]): number[][] =>
    (closed ? order : [0]).map((_, by) => [...order.slice(by), ...order.slice(0, by)]);
  return [
    ...turned(points.toReversed()).map((sources) => ({
      points,
      sources,
      reason: `The points of the ${name} are in reverse order.`,
    })),
    ...turned(points)
      .slice(1)
      .map((sources) => ({
        points,
        sources,
        reason: `The points of the ${name} start from the wrong place.`,
      })),
  ];
}

/**
 * Lists left for right in the whole face or in a pair of parts, and each part numbered backwards or from another
 * point.
 */
export function commonSwaps(scheme: Scheme, typicalLabel: Shape): Swap[] {
  const mirror = scheme.mirror ?? guessedMirror(typicalLabel);
  const mirrored = (points: readonly number[], reason: string): Swap => ({
    points,
    sources: points.map((point) => mirror[point]!),
    reason,
  });
  const pairs = scheme.parts.flatMap((part, i) => {
    const twin = scheme.parts.slice(i + 1).find(({ points }) => points.includes(mirror[part.points[0]!]!));
    return twin
      ? mirrored([...part.points, ...twin.points], `The ${part.name} and the ${twin.name} are swapped.`)
      : [];
  });
  return [
    { ...mirrored(span(0, scheme.pointCount - 1), 'Left and right are swapped.'), whole: true },
    ...pairs,
    ...scheme.parts.flatMap(renumberings),
  ];
}

/** A stray point may have changed places with the point that belongs where it is. */
export function exchangeOf(scheme: Scheme, point: number, label: Shape, expected: Shape): Swap {
  const away = (other: number): number =>
    distance(pointAt(label, point), pointAt(expected, other)) +
    distance(pointAt(label, other), pointAt(expected, point));
  const other = presentPoints(label).reduce((best, one) => (away(one) < away(best) ? one : best), point);
  return {
    points: [point, other],
    sources: [other, point],
    reason: `Swapped: ${pointTitle(scheme, point)} and ${pointTitle(scheme, other)}.`,
  };
}
