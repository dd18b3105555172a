import { angleOf, similarity, transformPoint, type Affine } from './affine.ts';
import type { AnySpace, Point, Shape, Space } from './shape.ts';

/** The similarity that brings `from` closest to `to` in least squares, over the points that both have. */
export function fitSimilarity<From extends Space = AnySpace, To extends Space = AnySpace>(
  from: Shape<From>,
  to: Shape<To>,
): Affine<From, To> {
  let count = 0;
  let fromX = 0;
  let fromY = 0;
  let toX = 0;
  let toY = 0;
  let dot = 0;
  let cross = 0;
  let squares = 0;
  for (let i = 0; i < from.length; i += 2) {
    const u = from[i]!;
    const v = from[i + 1]!;
    const x = to[i]!;
    const y = to[i + 1]!;
    if (Number.isNaN(u + v + x + y)) continue;
    count++;
    fromX += u;
    fromY += v;
    toX += x;
    toY += y;
    dot += u * x + v * y;
    cross += u * y - v * x;
    squares += u * u + v * v;
  }
  const spread = squares - (fromX * fromX + fromY * fromY) / count;
  const cos = (dot - (fromX * toX + fromY * toY) / count) / spread;
  const sin = (cross - (fromX * toY - fromY * toX) / count) / spread;
  const x = (toX - cos * fromX + sin * fromY) / count;
  const y = (toY - sin * fromX - cos * fromY) / count;
  return { xx: cos, xy: -sin, x, yx: sin, yy: cos, y };
}

/** The rotation about `from`'s centroid that lines it up with a shape centred on the origin. */
export function fitRotation(from: Shape, centred: Shape): Affine {
  const fit = fitSimilarity(centred, from);
  const centroid: Point = { x: fit.x, y: fit.y };
  const turned = transformPoint(similarity(1, -angleOf(fit)), centroid);
  return similarity(1, -angleOf(fit), { x: centroid.x - turned.x, y: centroid.y - turned.y });
}
