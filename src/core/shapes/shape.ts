/**
 * Points as x0, y0, x1, y1, ...; a missing point is NaN, NaN. In an image, (0, 0) is the centre of
 * the top-left pixel once the EXIF rotation is applied.
 */
export type Shape = Float64Array;

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export function pointCount(shape: Shape): number {
  return shape.length / 2;
}

export function pointAt(shape: Shape, index: number): Point {
  return { x: shape[2 * index]!, y: shape[2 * index + 1]! };
}

export function hasPoint(shape: Shape, index: number): boolean {
  return Number.isFinite(shape[2 * index]) && Number.isFinite(shape[2 * index + 1]);
}

export function presentPoints(shape: Shape): number[] {
  const present: number[] = [];
  for (let index = 0; index < pointCount(shape); index++) if (hasPoint(shape, index)) present.push(index);
  return present;
}

/** Point i of the result is point `indices[i]` of the shape; -1 gives a missing point. */
export function selectPoints(shape: Shape, indices: readonly number[]): Shape {
  const selected = new Float64Array(2 * indices.length);
  indices.forEach((source, target) => {
    selected[2 * target] = shape[2 * source] ?? NaN;
    selected[2 * target + 1] = shape[2 * source + 1] ?? NaN;
  });
  return selected;
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** Around the points that are present. */
export function boundingBox(shape: Shape): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (let i = 0; i < shape.length; i += 2) {
    const x = shape[i]!;
    const y = shape[i + 1]!;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < top) top = y;
    if (y > bottom) bottom = y;
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function boxCentre(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** The side of the square with the same area. */
export function boxSize(box: Box): number {
  return Math.sqrt(box.width * box.height);
}

export function intersectionArea(a: Box, b: Box): number {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return width > 0 && height > 0 ? width * height : 0;
}

/** Intersection over union. */
export function intersectionOverUnion(a: Box, b: Box): number {
  const shared = intersectionArea(a, b);
  return shared && shared / (a.width * a.height + b.width * b.height - shared);
}
