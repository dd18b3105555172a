import { GREY_LEVEL } from '../../features/hog.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { clamp } from '../../numbers.ts';
import { invert, transformShape } from '../../shapes/affine.ts';
import type { Shape } from '../../shapes/shape.ts';
import { PATCH_SIDE, type FacePatch } from './face-patch.ts';

/** The radius of a point's window, in patch pixels. It is fixed by the kernel. */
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

function windowsAround(kernels: Kernels, before: FacePatch, after: FacePatch, points: Shape): Moments[] {
  const { heap } = kernels;
  using _ = heap.scope();
  const [first, second] = [before, after].map(({ pixels }) => heap.copy(Int16Array, pixels).byteOffset);
  const address = heap.reserve(48);
  const sums = heap.view(Float64Array, address, 6);
  const corner = (centre: number): number =>
    clamp((Math.round(centre) || 0) - RADIUS, 1, PATCH_SIDE - 2 * RADIUS - 2);
  const windows: Moments[] = [];
  for (let i = 0; i < points.length; i += 2) {
    const offset = 2 * (corner(points[i + 1]!) * PATCH_SIDE + corner(points[i]!));
    kernels.flowMoments(first! + offset, second! + offset, PATCH_SIDE, address);
    windows.push({ xx: sums[0]!, xy: sums[1]!, yy: sums[2]!, xt: sums[3]!, yt: sums[4]!, tt: sums[5]! });
  }
  return windows;
}

/** Solves for a window's shift in least squares, regularised toward (x, y). */
function shiftOf({ xx, xy, yy, xt, yt }: Moments, x: number, y: number): [number, number] {
  const [a, d] = [xx + REGULARISATION, yy + REGULARISATION];
  const [u, v] = [xt + REGULARISATION * x, yt + REGULARISATION * y];
  const determinant = a * d - xy * xy;
  return [(d * u - xy * v) / determinant, (a * v - xy * u) / determinant];
}

/** One Lucas-Kanade step for each point of `shape`, which lies in the frame that `before` was cut from. */
export function flowBetween(
  kernels: Kernels,
  before: FacePatch,
  after: FacePatch,
  shape: Shape<'image'>,
): Flow {
  const points = transformShape(invert(before.toImage), shape);
  const total: Moments = { xx: 0, xy: 0, yy: 0, xt: 0, yt: 0, tt: 0 };
  const windows = windowsAround(kernels, before, after, points);
  for (const window of windows) {
    total.xx += window.xx;
    total.xy += window.xy;
    total.yy += window.yy;
    total.xt += window.xt;
    total.yt += window.yt;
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
