import type { SchemePart } from '../../core/shapes/scheme.ts';
import { hasPoint, type Shape } from '../../core/shapes/shape.ts';

/** SVG path data of a scheme's lines, which break at a missing point. */
export function linePath(shape: Shape, parts: readonly SchemePart[]): string {
  const segments = parts.flatMap(({ points, closed }) =>
    (closed ? [...points, points[0]!] : points).map((point, place, all) => {
      if (!hasPoint(shape, point)) return '';
      const joined = place > 0 && hasPoint(shape, all[place - 1]!);
      return `${joined ? 'L' : 'M'}${shape[2 * point]} ${shape[2 * point + 1]}`;
    }),
  );
  return segments.join('');
}
