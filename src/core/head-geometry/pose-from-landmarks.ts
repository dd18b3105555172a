import type { HeadPose } from '../records/frame.ts';
import type { Scheme } from '../shapes/scheme.ts';
import type { Shape } from '../shapes/shape.ts';
import { anglesOf, rotate, rotationOf, type Rotation } from './angles.ts';
import meanHeadPoints from './mean-head.json' with { type: 'json' };
import { fitRigid, rotateShape, type RigidFit, type Shape3D } from './rigid-fit.ts';

const CHIN = 8;
const LAST_OF_JAW = 16;

/** Computes a scheme's solid once, since tracking asks for it in frame after frame. Callers must not change it. */
function perScheme(solidOf: (scheme: Scheme) => Shape3D): (scheme: Scheme) => Shape3D {
  const solids = new WeakMap<Scheme, Shape3D>();
  return (scheme) => solids.get(scheme) ?? solids.set(scheme, solidOf(scheme)).get(scheme)!;
}

/** The 3D mean face, with the outer eye corners 1 apart. A point that `face68` lacks is missing. */
export const meanHead: (scheme: Scheme) => Shape3D = perScheme(({ pointCount, face68 }) =>
  Float64Array.from(
    { length: 3 * pointCount },
    (_, i) => meanHeadPoints[face68?.[Math.floor(i / 3)] ?? -1]?.[i % 3] ?? NaN,
  ),
);

/** Labels of the jaw line follow the silhouette, not the skull, so they have no say in the pose. */
const rigidHead = perScheme((scheme) =>
  meanHead(scheme).map((value, i) => {
    const point = scheme.face68?.[Math.floor(i / 3)] ?? -1;
    return point <= LAST_OF_JAW && point !== CHIN ? NaN : value;
  }),
);

/** Where the mean head is, in a shape. Undefined unless four of its points map to `face68`. */
export function fitHead(shape: Shape, scheme: Scheme, tolerance?: number): RigidFit | undefined {
  return fitRigid(rigidHead(scheme), shape, tolerance);
}

export function poseOfShape(shape: Shape, scheme: Scheme): HeadPose | undefined {
  return fitHead(shape, scheme)?.pose;
}

/**
 * Solves R Vi = Vf for the head's turn from one frame to another, in the camera's axes. Vi is the first shape
 * with the mean head's depths, so how a face differs from the mean mostly cancels.
 */
export function rotationBetweenShapes(from: Shape, to: Shape, scheme: Scheme): HeadPose | undefined {
  const head = rigidHead(scheme);
  const start = fitRigid(head, from);
  if (!start) return undefined;
  const origin = [start.x, start.y];
  const lifted = rotateShape(head, start.pose).map((depth, i) => {
    const axis = i % 3;
    if (axis === 2 || Number.isNaN(depth)) return depth;
    return (from[2 * Math.floor(i / 3) + axis]! - origin[axis]!) / start.scale;
  });
  return fitRigid(lifted, to)?.pose;
}

/** The turn, in the camera's axes, that takes a head from one pose to another. */
export function rotationBetweenPoses(from: HeadPose, to: HeadPose): HeadPose {
  const [first, second] = [rotationOf(from), rotationOf(to)];
  const rows = [0, 3, 6].flatMap((at) => rotate(first, second[at]!, second[at + 1]!, second[at + 2]!));
  return anglesOf(rows as unknown as Rotation);
}
