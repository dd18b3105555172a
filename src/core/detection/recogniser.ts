import type { WarpedImage } from '../features/face-features.ts';
import { fitHead, meanHead } from '../head-geometry/pose-from-landmarks.ts';
import { project } from '../head-geometry/rigid-fit.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { normalise } from '../linalg/dot.ts';
import { compose, frameAround, MIRROR, similarity, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Scheme } from '../shapes/scheme.ts';
import type { Shape } from '../shapes/shape.ts';
import type { Window } from './dense-hog.ts';
import { WindowNetwork, type WindowNetworkData } from './window-network.ts';

/** It spans twice the distance between the outer eye corners, from the hairline to the chin. */
export const RECOGNISER_WINDOW: Window = { side: 12, span: 6, shaded: true };
/** The window's centre and two of its axes, in the space of the mean head. */
const WINDOW_PLANE = Float64Array.of(0, -0.1, 0.05, 1, -0.1, 0.05, 0, 0.9, 0.05);
/** In degrees. Heads that are turned farther all look alike. */
const MAX_YAW = 55;
/** In radians. The window needs only a rough pose, and an exact one takes longer than describing the face. */
const POSE_TOLERANCE = 0.05;
/** The points of `face68` from here on are the mouth's. */
const MOUTH = 48;

/** What a face looks like, at unit length. The dot product of two is near 0 for strangers, and 1 for one picture. */
export type Appearance = Float64Array;

/** From the mean head, seen from the front, to a shape. Undefined if the scheme does not say which points these are. */
export function frontalFrame(shape: Shape, scheme: Scheme): Affine | undefined {
  const head = meanHead(scheme);
  const frame = fitSimilarity(
    shape.map((_, i) => head[3 * (i >> 1) + (i & 1)]!),
    shape,
  );
  return Number.isFinite(frame.xx) ? frame : undefined;
}

/** Where the recogniser looks. It lies in the plane of the face, which undoes much of a turn. */
export function faceWindow(shape: Shape, scheme: Scheme): Affine | undefined {
  const frontal = frontalFrame(shape, scheme);
  if (!frontal) return frameAround(shape, 0.6);
  // Eyes alone do not give a head's pitch.
  const fit = scheme.face68?.some((point) => point >= MOUTH) && fitHead(shape, scheme, POSE_TOLERANCE);
  if (!fit) return compose(frontal, similarity(1, 0, { x: 0, y: WINDOW_PLANE[1]! }));
  if (Math.abs(fit.pose.yaw) > MAX_YAW) return undefined;
  const [x = 0, y = 0, rightX = 0, rightY = 0, downX = 0, downY = 0] = project(WINDOW_PLANE, fit);
  return { x, y, xx: rightX - x, yx: rightY - y, xy: downX - x, yy: downY - y };
}

/** Tells the people of one video apart, by a linear discriminant of a face's HOG cells. It is too weak to identify anyone. */
export class Recogniser {
  private readonly network: WindowNetwork;

  constructor(kernels: Kernels, data: WindowNetworkData) {
    this.network = new WindowNetwork(kernels, data);
  }

  /** Undefined for a profile. */
  describe({ pyramid, toImage }: WarpedImage, shape: Shape, scheme: Scheme): Appearance | undefined {
    const window = faceWindow(shape, scheme);
    if (!window) return undefined;
    const frame = compose(toImage, window);
    const direct = Float64Array.from(this.network.predict(pyramid, frame));
    const mirrored = this.network.predict(pyramid, compose(frame, MIRROR));
    return normalise(direct.map((value, i) => value + mirrored[i]!));
  }
}
