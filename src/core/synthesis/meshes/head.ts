import { InputError } from '../../errors.ts';
import { rotate, rotationOf, type Rotation } from '../../head-geometry/angles.ts';
import type { Random } from '../../random.ts';
import type { HeadPose, Landmarks } from '../../records/frame.ts';
import { span } from '../../shapes/scheme.ts';
import { schemeById } from '../../shapes/schemes.ts';
import { project, type MeshCamera } from './camera.ts';
import { PLAIN_ENVIRONMENT, randomEnvironment } from './environment.ts';
import type { MeshLandmarks } from './mesh.ts';
import type { MeshRenderer, Rendering } from './mesh-renderer.ts';
import {
  chained,
  cross,
  inverseOf,
  meanOf,
  minus,
  normalised,
  plus,
  vectorAt,
  type Vector,
} from './vector.ts';

/** How a head lies in its mesh. */
interface HeadAxes {
  /** From the mesh's axes to those of a camera that sees the head at yaw, pitch and roll 0. */
  rotation: Rotation;
  /** The middle of the four eye corners. */
  origin: Vector;
  /** Between the outer eye corners. The lengths below are in this unit. */
  unit: number;
}

export interface HeadMesh {
  renderer: MeshRenderer;
  axes: HeadAxes;
  landmarks: MeshLandmarks;
}

interface HeadPicture {
  picture: Rendering;
  landmarks: Required<Landmarks>;
}

/** Points of `face68`: the image's left, then its right. */
const SIDES = [
  [36, 39, 48],
  [45, 42, 54],
];
const EYE_CORNERS = [36, 39, 42, 45];
const LIPS = span(48, 59);
/** In a level head, the line from the eyes to the lips leans forward by this many degrees. */
const FACE_SLOPE = 12;
/** The camera looks at this point, below and behind the eyes, so that a profile stays in the picture. */
const PIVOT: Vector = [0, 0.2, 0.65];
/** About a metre. */
const DISTANCE = 11;
const PICTURE_SIDE = 3.5;
/** A landmark may lie this far under the surface and still be seen. */
const VISIBILITY_TOLERANCE = 0.1;

/** Undefined if the landmarks lack the eye corners or the lips. */
export function axesOf({ scheme, points }: MeshLandmarks): HeadAxes | undefined {
  const shared = schemeById(scheme).face68 ?? [];
  if (![...EYE_CORNERS, ...LIPS].every((point) => shared.includes(point))) return undefined;
  const mean = (group: number[]): Vector =>
    meanOf(group.map((point) => vectorAt(points, shared.indexOf(point))));
  const origin = mean(EYE_CORNERS);
  const right = normalised(minus(mean(SIDES[1]!), mean(SIDES[0]!)));
  const back = normalised(cross(right, minus(mean(LIPS), origin)));
  const face: Rotation = [...right, ...cross(back, right), ...back];
  if (!face.every(Number.isFinite)) throw new InputError('Its landmarks do not span a face.');
  return {
    rotation: chained(face, rotationOf({ yaw: 0, pitch: FACE_SLOPE, roll: 0 })),
    origin,
    unit: Math.hypot(...minus(mean([45]), mean([36]))),
  };
}

/** With `random`, the head's size and place vary a little. */
export function cameraOn(
  { rotation, origin, unit }: HeadAxes,
  pose: HeadPose,
  size: number,
  random?: Random,
): MeshCamera {
  const vary = (reach: number): number => random?.within(reach) ?? 0;
  return {
    rotation: chained(rotation, rotationOf(pose)),
    target: plus(origin, rotate(inverseOf(rotation), ...PIVOT), unit),
    distance: DISTANCE * unit,
    focal: ((size * DISTANCE) / PICTURE_SIDE) * (1 + vary(0.08)),
    centre: { x: (size - 1) / 2 + size * vary(0.03), y: (size - 1) / 2 + size * vary(0.03) },
    size,
  };
}

/** `random` varies the light, the background and the framing. Without it, the head is evenly lit, on grey. */
export function renderHead(
  { renderer, axes, landmarks }: HeadMesh,
  pose: HeadPose,
  size: number,
  random?: Random,
): HeadPicture {
  const camera = cameraOn(axes, pose, size, random);
  const picture = renderer.draw(camera, random ? randomEnvironment(random) : PLAIN_ENVIRONMENT);
  const points = new Float64Array((2 * landmarks.points.length) / 3);
  const hidden: number[] = [];
  for (let point = 0; 2 * point < points.length; point++) {
    const projected = project(camera, vectorAt(landmarks.points, point));
    points.set(projected.slice(0, 2), 2 * point);
    if (!renderer.isVisible(projected, VISIBILITY_TOLERANCE * axes.unit)) hidden.push(point);
  }
  return { picture, landmarks: { scheme: landmarks.scheme, points, hidden } };
}
