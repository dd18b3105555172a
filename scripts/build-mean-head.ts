/**
 * `node scripts/build-mean-head.ts FOLDER`: recovers the 3D mean of the 68 points from the labels in FOLDER,
 * by solving in turn for every face's pose and for the points, and writes src/core/head-geometry/mean-head.json.
 */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Matrix, solve } from 'ml-matrix';
import { DEGREE, rotationOf } from '../src/core/head-geometry/angles.ts';
import { fitRigid, rotateShape, type RigidFit, type Shape3D } from '../src/core/head-geometry/rigid-fit.ts';
import { landmarksOf } from '../src/core/records/frame.ts';
import { face68 } from '../src/core/shapes/face-schemes.ts';
import { meanShapeOf, symmetricMean } from '../src/core/shapes/mean-shape.ts';
import { span } from '../src/core/shapes/scheme.ts';
import type { Shape } from '../src/core/shapes/shape.ts';
import { framesIn } from './data-sets.ts';

const ROUNDS = 12;
/** Faces turned less than this tell more about their owner's asymmetry than about depth. */
const TURNED = 12;

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name a folder of faces labelled with 68 points.');
const shapes = (await framesIn(folder)).flatMap(landmarksOf).map(({ points }) => points);

/** The jaw line follows the silhouette, not the skull, so it is left out of the pose. */
function posesOf(head: Shape3D, faces: Shape[]): RigidFit[] {
  const inner = head.map((value, i) => (i < 3 * 17 && Math.floor(i / 3) !== 8 ? NaN : value));
  return faces.map((shape) => fitRigid(inner, shape)!);
}

function pointsOf(fits: RigidFit[], faces: Shape[]): Shape3D {
  const rows = new Matrix(fits.flatMap(({ pose }) => [0, 3].map((at) => rotationOf(pose).slice(at, at + 3))));
  const seen = fits.flatMap(({ scale, x, y }, face) =>
    [x, y].map((origin, axis) =>
      span(0, 67).map((point) => (faces[face]![2 * point + axis]! - origin) / scale),
    ),
  );
  const points = solve(rows, seen);
  const symmetric = face68.mirror.flatMap((twin, point) =>
    [-1, 1, 1].map((sign, axis) => points.get(axis, point) + sign * points.get(axis, twin)),
  );
  const eyeDistance = symmetric[3 * 45]! - symmetric[3 * 36]!;
  return Float64Array.from(symmetric, (value) => value / eyeDistance);
}

const flat = symmetricMean(meanShapeOf(shapes, face68), face68);
// Any guess will do that puts the middle of the face nearer than its sides.
let head: Shape3D = Float64Array.from(
  span(0, 67).flatMap((point) => {
    const x = flat[2 * point]!;
    return [x, flat[2 * point + 1]!, x * x - (point >= 29 && point <= 35 ? 0.2 : 0)];
  }),
);
const first = posesOf(head, shapes);
const telling = shapes.filter((_, face) => Math.abs(first[face]!.pose.yaw) > TURNED);
for (let round = 0; round < ROUNDS; round++) head = pointsOf(posesOf(head, telling), telling);

// A head is level when its chin is straight below the root of its nose.
const pitch = Math.atan2(head[3 * 8 + 2]! - head[3 * 27 + 2]!, head[3 * 8 + 1]! - head[3 * 27 + 1]!) / DEGREE;
const level = rotateShape(head, { yaw: 0, pitch, roll: 0 });
const centre = [0, 1, 2].map((axis) => span(0, 67).reduce((sum, i) => sum + level[3 * i + axis]! / 68, 0));
const table = span(0, 67).map((i) =>
  centre.map((mid, axis) => Number((level[3 * i + axis]! - mid).toFixed(3))),
);
writeFileSync(
  join(import.meta.dirname, '..', 'src', 'core', 'pose', 'mean-head.json'),
  JSON.stringify(table),
);
