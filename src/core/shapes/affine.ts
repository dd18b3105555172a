import {
  boundingBox,
  boxCentre,
  longerSide,
  type AnySpace,
  type Box,
  type Point,
  type Shape,
  type Space,
} from './shape.ts';

declare const source: unique symbol;

/** Takes (u, v) to (xx u + xy v + x, yx u + yy v + y). As a point, it is where the origin goes. */
export interface Affine<From extends Space = AnySpace, To extends Space = AnySpace> extends Point<To> {
  readonly [source]?: From;
  xx: number;
  xy: number;
  yx: number;
  yy: number;
}

/** Rotates clockwise on screen by `angle` radians, scales, then moves the origin to `to`. */
export function similarity(scale: number, angle: number, to: Point = { x: 0, y: 0 }): Affine {
  const cos = scale * Math.cos(angle);
  const sin = scale * Math.sin(angle);
  return { xx: cos, xy: -sin, x: to.x, yx: sin, yy: cos, y: to.y };
}

/** The upright frame at the centre of a shape's bounding box, with `margin` times its longer side as the unit. */
export function frameAround(shape: Shape, margin = 1): Affine {
  const box = boundingBox(shape);
  return similarity(margin * longerSide(box), 0, boxCentre(box));
}

export const IDENTITY: Affine = similarity(1, 0);
export const MIRROR: Affine = { ...IDENTITY, xx: -1 };

/** Applies `inner` first. */
export function compose<
  From extends Space = AnySpace,
  Via extends Space = AnySpace,
  To extends Space = AnySpace,
>(outer: Affine<Via, To>, inner: Affine<From, NoInfer<Via>>): Affine<From, To> {
  return {
    xx: outer.xx * inner.xx + outer.xy * inner.yx,
    xy: outer.xx * inner.xy + outer.xy * inner.yy,
    x: outer.xx * inner.x + outer.xy * inner.y + outer.x,
    yx: outer.yx * inner.xx + outer.yy * inner.yx,
    yy: outer.yx * inner.xy + outer.yy * inner.yy,
    y: outer.yx * inner.x + outer.yy * inner.y + outer.y,
  };
}

export function invert<From extends Space = AnySpace, To extends Space = AnySpace>({
  xx,
  xy,
  x,
  yx,
  yy,
  y,
}: Affine<From, To>): Affine<To, From> {
  const determinant = xx * yy - xy * yx;
  return {
    xx: yy / determinant,
    xy: -xy / determinant,
    x: (xy * y - yy * x) / determinant,
    yx: -yx / determinant,
    yy: xx / determinant,
    y: (yx * x - xx * y) / determinant,
  };
}

export function scaleOf({ xx, xy, yx, yy }: Affine): number {
  return Math.sqrt(Math.abs(xx * yy - xy * yx));
}

export function angleOf({ xx, yx }: Affine): number {
  return Math.atan2(yx, xx);
}

export function transformPoint<From extends Space = AnySpace, To extends Space = AnySpace>(
  { xx, xy, x, yx, yy, y }: Affine<From, To>,
  point: Point<NoInfer<From>>,
): Point<To> {
  return { x: xx * point.x + xy * point.y + x, y: yx * point.x + yy * point.y + y };
}

/** `result` may be the shape itself. */
export function transformShape<From extends Space = AnySpace, To extends Space = AnySpace>(
  { xx, xy, x, yx, yy, y }: Affine<From, To>,
  shape: Shape<NoInfer<From>>,
  result: Shape = new Float64Array(shape.length),
): Shape<To> {
  for (let i = 0; i < shape.length; i += 2) {
    const u = shape[i]!;
    const v = shape[i + 1]!;
    result[i] = xx * u + xy * v + x;
    result[i + 1] = yx * u + yy * v + y;
  }
  return result;
}

/** The transform may only translate and scale. */
export function transformBox<From extends Space = AnySpace, To extends Space = AnySpace>(
  affine: Affine<From, To>,
  box: Box<NoInfer<From>>,
): Box<To> {
  return { ...transformPoint(affine, box), width: affine.xx * box.width, height: affine.yy * box.height };
}
