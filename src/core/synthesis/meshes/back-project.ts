import { InputError } from '../../errors.ts';
import { rotationOf, type Rotation } from '../../head-geometry/angles.ts';
import type { HeadPose, Prediction } from '../../records/frame.ts';
import { face68 } from '../../shapes/face-schemes.ts';
import { span } from '../../shapes/scheme.ts';
import { distance, pointAt, type Shape } from '../../shapes/shape.ts';
import { project, unproject, type MeshCamera } from './camera.ts';
import { PLAIN_ENVIRONMENT } from './environment.ts';
import { axesOf, cameraOn, type HeadMesh } from './head.ts';
import { extentOf, type MeshLandmarks } from './mesh.ts';
import type { MeshRenderer, Rendering } from './mesh-renderer.ts';
import { chained, vectorAt, type Vector } from './vector.ts';

/** Finds the largest face, in the 68-point scheme. */
export type PictureFitter = (picture: Rendering) => Prediction | undefined;

const SIZE = 320;
const FRONTAL: HeadPose = { yaw: 0, pitch: 0, roll: 0 };
/** Most files have y up and z toward the viewer. */
const USUAL_AXES: Rotation = [1, 0, 0, 0, -1, 0, 0, 0, -1];
/** Each round turns the head to the front by the last round's points, and fits again. */
const ROUNDS = 2;
/** A fit below this is not worth turning to the front. */
const MIN_CONFIDENCE = 0.3;
const MIN_FINAL_CONFIDENCE = 0.7;
/** In eye distances. */
const OFF_SURFACE = 0.1;
const CHIN = 8;
const NOSE_TIP = 30;
/** In eye distances behind the eyes: where the jaw's points usually lie, from the chin to the ear. */
const JAW_DEPTHS = [-0.05, 0.02, 0.16, 0.33, 0.5, 0.6, 0.66, 0.7, 0.72];
/** The farthest that the other points lie. They may be fitted to a hole, such as an open mouth. */
const INNER_DEPTH = 0.3;
/** The fitted position counts this many times as much as the depth prior `JAW_DEPTHS`. */
const FIT_WEIGHT = 3;

/** The six sides of the mesh's box, the usual one first, then its edges and corners. Each four ways up. */
function* viewpoints(): Generator<Rotation> {
  const around = (pitch: number, yaws: number[]): HeadPose[] => yaws.map((yaw) => ({ yaw, pitch, roll: 0 }));
  const [square, diagonal] = [
    [0, 180, 90, -90],
    [45, -45, 135, -135],
  ];
  const sides = [...around(0, square), ...around(90, [0]), ...around(-90, [0])];
  const between = [
    ...around(0, diagonal),
    ...[40, -40].flatMap((pitch) => around(pitch, [...square, ...diagonal])),
  ];
  for (const views of [sides, between])
    for (const roll of square)
      for (const { yaw, pitch } of views)
        yield chained(
          chained(USUAL_AXES, rotationOf({ ...FRONTAL, yaw })),
          rotationOf({ yaw: 0, pitch, roll }),
        );
}

/**
 * An outline says little about depth, so a jaw point takes the visible vertex that best suits the fit and the
 * prior.
 */
function onJaw(
  renderer: MeshRenderer,
  tolerance: number,
  camera: MeshCamera,
  guess: Vector,
  hit: Vector,
): Vector {
  const { vertices } = renderer.mesh;
  const target = unproject(camera, guess);
  const [x, y, z] = vectorAt(camera.rotation, 2);
  const cost = (points: ArrayLike<number>, at: number): number => {
    const dx = points[at]! - target[0];
    const dy = points[at + 1]! - target[1];
    const dz = points[at + 2]! - target[2];
    return (
      FIT_WEIGHT ** 2 * (dx * dx + dy * dy + dz * dz) -
      (FIT_WEIGHT ** 2 - 1) * (dx * x + dy * y + dz * z) ** 2
    );
  };
  let [best, least] = [hit, cost(hit, 0)];
  for (let at = 0; at < vertices.length; at += 3) {
    if (cost(vertices, at) >= least) continue;
    const vertex = vectorAt(vertices, at / 3);
    if (renderer.isVisible(project(camera, vertex), tolerance)) [best, least] = [vertex, cost(vertices, at)];
  }
  return best;
}

/**
 * Back-projects each point of a fit onto the surface in the last rendering. The ray through an outline point may
 * miss the face and hit an ear, the neck or nothing, so it is moved toward the nose until its depth is plausible.
 */
function backProjected(renderer: MeshRenderer, camera: MeshCamera, fit: Shape): MeshLandmarks | undefined {
  const eyeDepths = span(36, 47).map((point) => renderer.depthAt(fit[2 * point]!, fit[2 * point + 1]!));
  const eyeDepth = eyeDepths.sort((a, b) => a - b)[eyeDepths.length / 2]!;
  const unit = (distance(pointAt(fit, 36), pointAt(fit, 45)) * eyeDepth) / camera.focal;
  const nose = pointAt(fit, NOSE_TIP);
  // From behind, a scan of the face alone shows a convincing face, but a hollow one.
  if (!(renderer.depthAt(nose.x, nose.y) < eyeDepth)) return undefined;
  const backProject = (point: number): Vector => {
    const from = pointAt(fit, point);
    const jawDepth = JAW_DEPTHS[Math.abs(point - CHIN)];
    const farthest = eyeDepth + unit * (jawDepth ?? INNER_DEPTH);
    const step = 0.5 / (distance(from, nose) || 1);
    for (let way = 0; way <= 1; way += step) {
      const [x, y] = [from.x + way * (nose.x - from.x), from.y + way * (nose.y - from.y)];
      const depth = renderer.depthAt(x, y);
      if (!(depth < farthest + unit * OFF_SURFACE)) continue;
      const hit = unproject(camera, [x, y, depth]);
      return jawDepth === undefined
        ? hit
        : onJaw(renderer, (unit * OFF_SURFACE) / 2, camera, [from.x, from.y, farthest], hit);
    }
    return [NaN, NaN, NaN];
  };
  const points = Float64Array.from(span(0, face68.pointCount - 1).flatMap(backProject));
  return points.every(Number.isFinite) ? { scheme: face68.id, points } : undefined;
}

function landmarkFrom(
  renderer: MeshRenderer,
  fitter: PictureFitter,
  first: MeshCamera,
): HeadMesh | undefined {
  for (let round = 0, camera = first; ; round++) {
    const face = fitter(renderer.draw(camera, PLAIN_ENVIRONMENT));
    if (!face || face.confidence < (round < ROUNDS ? MIN_CONFIDENCE : MIN_FINAL_CONFIDENCE)) return undefined;
    const landmarks = backProjected(renderer, camera, face.landmarks.points);
    if (!landmarks) return undefined;
    const axes = axesOf(landmarks)!;
    if (round === ROUNDS) return { renderer, axes, landmarks };
    camera = cameraOn(axes, FRONTAL, SIZE);
  }
}

/** Finds the face of a mesh that may lie any way round, and gives it 68 landmarks. */
export function landmarkHead(renderer: MeshRenderer, fitter: PictureFitter): HeadMesh {
  const { centre: target, side } = extentOf(renderer.mesh);
  const centre = { x: SIZE / 2, y: SIZE / 2 };
  for (const rotation of viewpoints()) {
    const camera = { rotation, target, distance: 4 * side, focal: 3.3 * SIZE, centre, size: SIZE };
    const head = landmarkFrom(renderer, fitter, camera);
    if (head) return head;
  }
  throw new InputError(
    'No face was found on this mesh from any side. Check its texture, or give it 3D landmarks.',
  );
}

/** Given landmarks are kept. If they do not show which way the face points, a fit finds that out. */
export function headOf(
  renderer: MeshRenderer,
  landmarks: MeshLandmarks | undefined,
  fitter: PictureFitter,
): HeadMesh {
  if (!landmarks) return landmarkHead(renderer, fitter);
  const head = { renderer, landmarks, axes: axesOf(landmarks) ?? landmarkHead(renderer, fitter).axes };
  const camera = cameraOn(head.axes, FRONTAL, SIZE);
  renderer.draw(camera, PLAIN_ENVIRONMENT);
  const points = span(0, landmarks.points.length / 3 - 1).map((point) =>
    project(camera, vectorAt(landmarks.points, point)),
  );
  const tolerance = OFF_SURFACE * head.axes.unit;
  const onFace = points.filter(
    (point) =>
      renderer.isVisible(point, tolerance) && renderer.depthAt(point[0], point[1]) < point[2] + tolerance,
  );
  if (onFace.length < points.length / 2)
    throw new InputError('Its 3D landmarks do not lie on its face: they are mirrored, or of another mesh.');
  return head;
}
