import Delaunator from 'delaunator';
import { compose, invert, type Affine } from '../shapes/affine.ts';
import type { Size } from '../shapes/pixel-aspect.ts';
import { pointAt, type Shape } from '../shapes/shape.ts';

/** Three points of a shape. A list of them is a mesh, and two shapes on one mesh a piecewise-affine warp. */
export type Triangle = [number, number, number];

export function triangulate(shape: Shape): Triangle[] {
  const { triangles } = new Delaunator(shape);
  return Array.from({ length: triangles.length / 3 }, (_, i) => [
    triangles[3 * i]!,
    triangles[3 * i + 1]!,
    triangles[3 * i + 2]!,
  ]);
}

function fromUnitTriangle(shape: Shape, [first, second, third]: Triangle): Affine {
  const a = pointAt(shape, first);
  const b = pointAt(shape, second);
  const c = pointAt(shape, third);
  return { xx: b.x - a.x, xy: c.x - a.x, x: a.x, yx: b.y - a.y, yy: c.y - a.y, y: a.y };
}

/** One piece of the warp that takes `from` to `to`. */
export function triangleMap(from: Shape, to: Shape, triangle: Triangle): Affine {
  return compose(fromUnitTriangle(to, triangle), invert(fromUnitTriangle(from, triangle)));
}

/**
 * Visits the pixels of a picture inside a triangle, a row at a time, from `left` up to but not including `right`.
 * A pixel on an edge that two triangles share goes to exactly one of them.
 */
export function scanTriangle(
  shape: Shape,
  triangle: Triangle,
  { width, height }: Size,
  visit: (y: number, left: number, right: number) => void,
): void {
  const corners = triangle.map((point) => pointAt(shape, point)).sort((a, b) => a.y - b.y);
  const top = corners[0]!;
  const middle = corners[1]!;
  const bottom = corners[2]!;
  const end = Math.min(height, Math.ceil(bottom.y));
  for (let y = Math.max(0, Math.ceil(top.y)); y < end; y++) {
    const from = y < middle.y ? top : middle;
    const to = y < middle.y ? middle : bottom;
    const long = top.x + ((y - top.y) * (bottom.x - top.x)) / (bottom.y - top.y);
    const short = from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y);
    const left = Math.max(0, Math.ceil(Math.min(long, short)));
    const right = Math.min(width, Math.ceil(Math.max(long, short)));
    if (left < right) visit(y, left, right);
  }
}
