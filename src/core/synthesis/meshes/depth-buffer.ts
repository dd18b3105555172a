import type { MeshCamera } from './camera.ts';
import type { Mesh } from './mesh.ts';

/** Closes the cracks that rounding would leave between neighbouring triangles. */
const OVERLAP = -1e-6;
/** What comes nearer than this share of the camera's distance is not drawn. */
const NEAR_PLANE = 0.05;

/** The branch-free minimum of integers. Complementing them and the result gives the maximum. */
function min3(a: number, b: number, c: number): number {
  const first = b + ((a - b) & ((a - b) >> 31));
  return c + ((first - c) & ((first - c) >> 31));
}

/** Which triangle of a mesh each pixel sees, and where. */
export class DepthBuffer {
  readonly size: number;
  /** 1 / depth, which is linear across the picture; 0 where there is nothing. */
  readonly inverseDepth: Float32Array;
  /** The triangle's number. */
  readonly triangleIds: Int32Array;
  /** The screen-space barycentric weights of the triangle's second and third corners. */
  readonly barycentric: Float32Array;
  /** x, y and inverse depth, by vertex. */
  readonly projected: Float64Array;
  /** Twice each triangle's area in pixels: negative if its corners are seen running anticlockwise. */
  readonly areas: Float32Array;
  /** Laid out like `projected`: the first column and row at or past each vertex. */
  private readonly cells: Int32Array;
  private readonly mesh: Mesh;

  constructor(mesh: Mesh, size: number) {
    this.mesh = mesh;
    this.size = size;
    this.inverseDepth = new Float32Array(size * size);
    this.triangleIds = new Int32Array(size * size);
    this.barycentric = new Float32Array(2 * size * size);
    this.projected = new Float64Array(mesh.vertices.length);
    this.cells = new Int32Array(mesh.vertices.length);
    this.areas = new Float32Array(mesh.triangles.length / 3);
  }

  fill(camera: MeshCamera): void {
    this.projectVertices(camera);
    const { size, inverseDepth, triangleIds, barycentric, projected, cells, areas } = this;
    const { triangles } = this.mesh;
    inverseDepth.fill(0);
    for (let t = 0; t < areas.length; t++) {
      const a = 3 * triangles[3 * t]!;
      const b = 3 * triangles[3 * t + 1]!;
      const c = 3 * triangles[3 * t + 2]!;
      // Most triangles of a dense scan hold no pixel's centre, and end here.
      if (
        (cells[a] === cells[b] && cells[a] === cells[c]) ||
        (cells[a + 1] === cells[b + 1] && cells[a + 1] === cells[c + 1])
      )
        continue;
      const ax = projected[a]!;
      const ay = projected[a + 1]!;
      const bx = projected[b]! - ax;
      const by = projected[b + 1]! - ay;
      const cx = projected[c]! - ax;
      const cy = projected[c + 1]! - ay;
      const area = bx * cy - by * cx;
      if (!area) continue;
      const left = min3(cells[a]!, cells[b]!, cells[c]!);
      const right = ~min3(~cells[a]!, ~cells[b]!, ~cells[c]!);
      const top = min3(cells[a + 1]!, cells[b + 1]!, cells[c + 1]!);
      const bottom = ~min3(~cells[a + 1]!, ~cells[b + 1]!, ~cells[c + 1]!);
      areas[t] = area;
      const inverse = 1 / area;
      const near = projected[a + 2]!;
      const towardB = projected[b + 2]! - near;
      const towardC = projected[c + 2]! - near;
      const stepB = cy * inverse;
      const stepC = -by * inverse;
      for (let y = top; y < bottom; y++) {
        let ofB = (left - ax) * stepB - (y - ay) * cx * inverse;
        let ofC = (left - ax) * stepC + (y - ay) * bx * inverse;
        for (let at = y * size + left; at < y * size + right; at++, ofB += stepB, ofC += stepC) {
          // One branch in place of three, which the processor could not predict.
          if (+(ofB < OVERLAP) | +(ofC < OVERLAP) | +(1 - ofB - ofC < OVERLAP)) continue;
          const here = near + ofB * towardB + ofC * towardC;
          if (here <= inverseDepth[at]!) continue;
          inverseDepth[at] = here;
          triangleIds[at] = t;
          barycentric[2 * at] = ofB;
          barycentric[2 * at + 1] = ofC;
        }
      }
    }
  }

  /** Infinite where there is nothing, and outside the picture. */
  depthAt(x: number, y: number): number {
    const { size } = this;
    return x >= 0 && y >= 0 && x < size && y < size ? 1 / this.inverseDepth[y * size + x]! : Infinity;
  }

  /** `project` for every vertex, without its arrays. */
  private projectVertices({ rotation: r, target, distance, focal, centre }: MeshCamera): void {
    const { projected, cells, size } = this;
    const { vertices } = this.mesh;
    for (let i = 0; i < vertices.length; i += 3) {
      const x = vertices[i]! - target[0];
      const y = vertices[i + 1]! - target[1];
      const z = vertices[i + 2]! - target[2];
      const depth = distance + r[6] * x + r[7] * y + r[8] * z;
      const near = depth > NEAR_PLANE * distance ? 1 / depth : NaN;
      projected[i] = centre.x + focal * near * (r[0] * x + r[1] * y + r[2] * z);
      projected[i + 1] = centre.y + focal * near * (r[3] * x + r[4] * y + r[5] * z);
      projected[i + 2] = near;
      cells[i] = Math.max(0, Math.min(size, Math.ceil(projected[i]!) | 0));
      cells[i + 1] = Math.max(0, Math.min(size, Math.ceil(projected[i + 1]!) | 0));
    }
  }
}
