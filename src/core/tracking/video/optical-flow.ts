import { GREY_LEVEL } from '../../features/hog.ts';
import { clamp } from '../../numbers.ts';
import { invert, transformShape } from '../../shapes/affine.ts';
import type { Shape } from '../../shapes/shape.ts';
import { PATCH_SIDE, type FacePatch } from './face-patch.ts';

/** The radius of a point's window, in patch pixels. */
const RADIUS = 3;
/** Each window also gets this squared gradient as a prior that it moves with the whole face. */
const REGULARISATION = 10 * GREY_LEVEL ** 2 * (2 * RADIUS + 1) ** 2;
/** A window holds more than its point, so this share of its squared local motion counts as error. */
const LOCAL_MOTION_ERROR = 0.1;

/** A window's sums of products of the gradient (x, y) and the change over time (t). */
interface Moments {
  xx: number;
  xy: number;
  yy: number;
  xt: number;
  yt: number;
  tt: number;
}

interface Flow {
  /** Where the points have gone, in the image. */
  shape: Shape<'image'>;
  /** Each point's error variance, in squared patch pixels. */
  variance: Float64Array;
}

function momentsAt(before: Int16Array, after: Int16Array, x: number, y: number): Moments {
  const inside = (value: number): number =>
    clamp(Math.round(value) || 0, RADIUS + 1, PATCH_SIDE - RADIUS - 2);
  const centre = inside(y) * PATCH_SIDE + inside(x);
  let [xx, xy, yy, xt, yt, tt] = [0, 0, 0, 0, 0, 0];
  for (let row = centre - RADIUS * PATCH_SIDE; row <= centre + RADIUS * PATCH_SIDE; row += PATCH_SIDE) {
    for (let at = row - RADIUS; at <= row + RADIUS; at++) {
      const dx = (before[at + 1]! + after[at + 1]! - before[at - 1]! - after[at - 1]!) >> 2;
      const up = at - PATCH_SIDE;
      const down = at + PATCH_SIDE;
      const dy = (before[down]! + after[down]! - before[up]! - after[up]!) >> 2;
      const dt = before[at]! - after[at]!;
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
      xt += dx * dt;
      yt += dy * dt;
      tt += dt * dt;
    }
  }
  return { xx, xy, yy, xt, yt, tt };
}

/** Solves for a window's shift in least squares, regularised toward (x, y). */
function shiftOf({ xx, xy, yy, xt, yt }: Moments, x: number, y: number): [number, number] {
  const [a, d] = [xx + REGULARISATION, yy + REGULARISATION];
  const [u, v] = [xt + REGULARISATION * x, yt + REGULARISATION * y];
  const determinant = a * d - xy * xy;
  return [(d * u - xy * v) / determinant, (a * v - xy * u) / determinant];
}

/** One Lucas-Kanade step for each point of `shape`, which lies in the frame that `before` was cut from. */
export function flowBetween(before: FacePatch, after: FacePatch, shape: Shape<'image'>): Flow {
  const points = transformShape(invert(before.toImage), shape);
  const total: Moments = { xx: 0, xy: 0, yy: 0, xt: 0, yt: 0, tt: 0 };
  const windows: Moments[] = [];
  for (let i = 0; i < points.length; i += 2) {
    const window = momentsAt(before.pixels, after.pixels, points[i]!, points[i + 1]!);
    total.xx += window.xx;
    total.xy += window.xy;
    total.yy += window.yy;
    total.xt += window.xt;
    total.yt += window.yt;
    windows.push(window);
  }
  const [faceX, faceY] = shiftOf(total, 0, 0);
  const variance = new Float64Array(windows.length);
  windows.forEach((window, point) => {
    const { xx, xy, yy, xt, yt, tt } = window;
    const [x, y] = shiftOf(window, faceX, faceY);
    const residual = tt - 2 * (x * xt + y * yt) + x * x * xx + 2 * x * y * xy + y * y * yy;
    points[2 * point]! += x;
    points[2 * point + 1]! += y;
    variance[point] =
      residual / (xx + yy + REGULARISATION) + LOCAL_MOTION_ERROR * ((x - faceX) ** 2 + (y - faceY) ** 2);
  });
  return { shape: transformShape(after.toImage, points, points), variance };
}
