import { triangulate, type Triangle } from '../../image/piecewise-affine.ts';
import { similarity, transformShape, type Affine } from '../../shapes/affine.ts';
import { pointCount, presentPoints, selectPoints, type Shape } from '../../shapes/shape.ts';
import type { Mesh } from './model.ts';

/** Half the patch's side, in view units. It takes in the face's outline, which says much of the pose. */
const PATCH_RADIUS = 0.72;
/** These move with the pose alone. */
const BORDER = [-1, -1, 0, -1, 1, -1, 1, 0, 1, 1, 0, 1, -1, 1, -1, 0].map((side) => side * PATCH_RADIUS);
export const BORDER_POINTS: number = BORDER.length / 2;

/** Delaunay triangles over the points that are present and not hidden. */
export function trianglesOf(shape: Shape, hidden: readonly number[] = []): Triangle[] {
  const shown = presentPoints(shape).filter((point) => !hidden.includes(point));
  return triangulate(selectPoints(shape, shown)).map(([a, b, c]) => [shown[a]!, shown[b]!, shown[c]!]);
}

function withBorder(shape: ArrayLike<number>): Shape {
  const bordered = new Float64Array(shape.length + BORDER.length);
  bordered.set(shape);
  bordered.set(BORDER, shape.length);
  return bordered;
}

export function meshOf(reference: Shape, hidden: readonly number[]): Mesh {
  return { reference, triangles: trianglesOf(withBorder(reference), hidden) };
}

/** The triangles that do not reach the border. */
export function faceTriangles({ reference, triangles }: Mesh): Triangle[] {
  return triangles.filter((triangle) => triangle.every((corner) => corner < pointCount(reference)));
}

/** From view units to the pixels of a patch. */
export function toPatch(size: number): Affine<'canonical', 'patch'> {
  return similarity(size / (2 * PATCH_RADIUS), 0, { x: (size - 1) / 2, y: (size - 1) / 2 });
}

/** A shape in view units, with the border, in a patch's pixels. */
export function inPatch(shape: ArrayLike<number>, size: number): Shape<'patch'> {
  const bordered = withBorder(shape);
  return transformShape(toPatch(size), bordered, bordered);
}
