import type { Picture } from '../../image/texture.ts';
import { dot } from '../../linalg/dot.ts';
import { cross, minus, vectorAt, type Vector } from './vector.ts';

/** Vertices keep the file's order, since landmarks name them by index. */
export interface Mesh {
  /** x, y, z. */
  vertices: Float64Array;
  /** Three indices into `vertices` each, from 0. */
  triangles: Uint32Array;
  texture?: {
    /** u, v, with v running up. */
    coordinates: Float64Array;
    /** Indices into `coordinates`, corner for corner with the mesh's own triangles. */
    triangles: Uint32Array;
  };
}

export interface TexturedMesh extends Required<Mesh> {
  picture: Picture;
}

/** Points as x, y, z, in the mesh's own coordinates. */
export interface MeshLandmarks {
  scheme: string;
  points: Float64Array;
}

/** The middle of the vertices' bounds, and the bounds' longest side. */
export function extentOf({ vertices }: Mesh): { centre: Vector; side: number } {
  const low: Vector = [Infinity, Infinity, Infinity];
  const high: Vector = [-Infinity, -Infinity, -Infinity];
  for (let i = 0; i < vertices.length; i++) {
    low[i % 3] = Math.min(low[i % 3]!, vertices[i]!);
    high[i % 3] = Math.max(high[i % 3]!, vertices[i]!);
  }
  const [x, y, z] = minus(high, low);
  return { centre: [low[0] + x / 2, low[1] + y / 2, low[2] + z / 2], side: Math.max(x, y, z) };
}

/** Unit normals by vertex, pointing outward, and 1 if corners run anticlockwise seen from outside, else -1. */
export function normalsOf(mesh: Mesh): { normals: Float32Array; winding: number } {
  const { vertices, triangles } = mesh;
  const { centre } = extentOf(mesh);
  const normals = new Float32Array(vertices.length);
  let volume = 0;
  for (let t = 0; t < triangles.length; t += 3) {
    const a = vectorAt(vertices, triangles[t]!);
    const normal = cross(
      minus(vectorAt(vertices, triangles[t + 1]!), a),
      minus(vectorAt(vertices, triangles[t + 2]!), a),
    );
    volume += dot(normal, minus(a, centre));
    for (let corner = t; corner < t + 3; corner++)
      for (let axis = 0; axis < 3; axis++) normals[3 * triangles[corner]! + axis]! += normal[axis]!;
  }
  const winding = volume < 0 ? -1 : 1;
  for (let i = 0; i < normals.length; i += 3) {
    const length = Math.sqrt(normals[i]! ** 2 + normals[i + 1]! ** 2 + normals[i + 2]! ** 2) || 1;
    for (let axis = i; axis < i + 3; axis++) normals[axis]! *= winding / length;
  }
  return { normals, winding };
}
