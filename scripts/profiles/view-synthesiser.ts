import { inverse, Matrix } from 'ml-matrix';
import { rotate, rotationOf } from '../../src/core/head-geometry/angles.ts';
import type { RigidFit, Shape3D } from '../../src/core/head-geometry/rigid-fit.ts';
import { clamp } from '../../src/core/numbers.ts';
import type { GreyImage, HeadPose } from '../../src/core/records/frame.ts';
import { renderHead, type HeadMesh } from '../../src/core/synthesis/meshes/head.ts';
import { MeshRenderer } from '../../src/core/synthesis/meshes/mesh-renderer.ts';
import { meanOf, minus, plus, vectorAt, type Vector } from '../../src/core/synthesis/meshes/vector.ts';
import { MEAN_SOLID, POINTS } from './shapes-3d.ts';

/** How far a landmark's move carries over the scan, in face units. */
const REACH = 0.6;
/** Keeps landmarks that nearly coincide, as closed lips do, from tearing the scan. */
const STIFFNESS = 0.01;
const VISIBILITY_SIZE = 128;

function maternKernel(a: Vector, b: Vector): number {
  const gap = (Math.sqrt(3) * Math.hypot(...minus(a, b))) / REACH;
  return (1 + gap) * Math.exp(-gap);
}

function centreOf(solid: Shape3D): Vector {
  return meanOf(POINTS.slice(17).map((point) => vectorAt(solid, point)));
}

/** Turns photographs: bends a head scan to a face's landmarks, and drapes the photograph over it. */
export class ViewSynthesiser {
  private readonly scan: HeadMesh;
  /** These two are in the mean head's axes and units. */
  private readonly vertices: Float64Array;
  private readonly landmarks: Shape3D;
  /** For each vertex, the share that it takes of each landmark's move. */
  private readonly shares: Float64Array[];

  constructor(scan: HeadMesh) {
    const { rotation, unit } = scan.axes;
    const centre = centreOf(scan.landmarks.points);
    const home = centreOf(MEAN_SOLID);
    const placed = (points: Float64Array): Vector[] =>
      Array.from({ length: points.length / 3 }, (_, i) =>
        plus(home, rotate(rotation, ...minus(vectorAt(points, i), centre)), 1 / unit),
      );
    const [vertices, landmarks] = [placed(scan.renderer.mesh.vertices), placed(scan.landmarks.points)];
    const kernelMatrix = (points: Vector[]): Matrix =>
      new Matrix(points.map((point) => landmarks.map((landmark) => maternKernel(point, landmark))));
    const among = kernelMatrix(landmarks).add(Matrix.eye(POINTS.length, POINTS.length, STIFFNESS));
    this.shares = kernelMatrix(vertices)
      .mmul(inverse(among))
      .to2DArray()
      .map((row) => Float64Array.from(row));
    this.scan = scan;
    this.vertices = Float64Array.from(vertices.flat());
    this.landmarks = Float64Array.from(landmarks.flat());
  }

  /** The points that the scan hides in this pose. */
  hiddenIn(pose: HeadPose): number[] {
    return renderHead(this.scan, pose, VISIBILITY_SIZE).landmarks.hidden;
  }

  /** A head that shows the photograph when `fit` is its pose. `solid` holds its landmarks. */
  headOf(photo: GreyImage, solid: Shape3D, { pose, scale, x, y }: RigidFit): HeadMesh {
    const moves = solid.map((value, i) => value - this.landmarks[i]!);
    const vertices = this.vertices.slice();
    const coordinates = new Float64Array(2 * this.shares.length);
    const rotation = rotationOf(pose);
    const inside = (pixel: number, side: number): number => clamp(pixel + 0.5, 0.5, side - 0.5) / side;
    this.shares.forEach((shares, vertex) => {
      let [dx, dy, dz] = vectorAt(vertices, vertex);
      for (let point = 0; point < shares.length; point++) {
        dx += shares[point]! * moves[3 * point]!;
        dy += shares[point]! * moves[3 * point + 1]!;
        dz += shares[point]! * moves[3 * point + 2]!;
      }
      vertices.set([dx, dy, dz], 3 * vertex);
      const [u, v] = rotate(rotation, dx, dy, dz);
      coordinates[2 * vertex] = inside(x + scale * u, photo.width);
      coordinates[2 * vertex + 1] = 1 - inside(y + scale * v, photo.height);
    });
    const { triangles } = this.scan.renderer.mesh;
    const texture = { coordinates, triangles };
    const origin = meanOf([36, 39, 42, 45].map((point) => vectorAt(solid, point)));
    return {
      renderer: new MeshRenderer({ vertices, triangles, texture, picture: { ...photo, channels: 1 } }),
      axes: { rotation: rotationOf({ yaw: 0, pitch: 0, roll: 0 }), origin, unit: 1 },
      landmarks: { scheme: this.scan.landmarks.scheme, points: solid },
    };
  }
}
