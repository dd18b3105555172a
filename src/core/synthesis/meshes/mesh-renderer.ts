import { rotate } from '../../head-geometry/angles.ts';
import type { MeshCamera } from './camera.ts';
import { DepthBuffer } from './depth-buffer.ts';
import type { Environment } from './environment.ts';
import { normalsOf, type TexturedMesh } from './mesh.ts';
import { blend, mipmapOf, packed, sample, stretch, type Texels } from './mipmap.ts';
import { inverseOf, type Vector } from './vector.ts';

/** The light on the inside of an open mesh, such as a scan of the face alone. */
const INSIDE_LIGHT = 0.3;
/** Skin carries light this far round into the shade, as a cosine. */
const WRAP = 0.25;

/** 8-bit RGB, row by row. */
export interface Rendering {
  width: number;
  height: number;
  channels: 3;
  pixels: Uint8Array;
}

/** Draws one textured mesh in perspective, on the CPU. */
export class MeshRenderer {
  readonly mesh: TexturedMesh;
  private readonly mipmap: Texels[];
  private readonly normals: Float32Array;
  private readonly winding: number;
  /** u and v of each triangle's first corner, from the picture's top left, then its steps to the other two. */
  private readonly corners: Float32Array;
  /** Twice each triangle's area in texels. */
  private readonly texelAreas: Float32Array;
  private readonly lights: Float32Array;
  private buffer!: DepthBuffer;
  private colours = new Int32Array();

  constructor(mesh: TexturedMesh) {
    const { coordinates, triangles } = mesh.texture;
    this.mesh = mesh;
    this.mipmap = mipmapOf(mesh.picture);
    ({ normals: this.normals, winding: this.winding } = normalsOf(mesh));
    this.lights = new Float32Array(mesh.vertices.length / 3);
    const corners = (this.corners = new Float32Array(2 * triangles.length));
    this.texelAreas = new Float32Array(triangles.length / 3);
    for (let t = 0, at = 0; t < this.texelAreas.length; t++, at += 6) {
      for (let axis = 0; axis < 2; axis++) {
        const a = coordinates[2 * triangles[3 * t]! + axis]!;
        const b = coordinates[2 * triangles[3 * t + 1]! + axis]!;
        const c = coordinates[2 * triangles[3 * t + 2]! + axis]!;
        // Textures repeat, so a triangle may lie in any tile.
        const tile = Math.floor((a + b + c) / 3);
        corners[at + axis] = axis ? 1 - a + tile : a - tile;
        corners[at + 2 + axis] = axis ? a - b : b - a;
        corners[at + 4 + axis] = axis ? a - c : c - a;
      }
      const area = corners[at + 2]! * corners[at + 5]! - corners[at + 3]! * corners[at + 4]!;
      this.texelAreas[t] = Math.abs(area) * mesh.picture.width * mesh.picture.height;
    }
  }

  draw(camera: MeshCamera, environment: Environment): Rendering {
    const { size } = camera;
    if (this.colours.length !== size * size) {
      this.buffer = new DepthBuffer(this.mesh, size);
      this.colours = new Int32Array(size * size);
    }
    this.buffer.fill(camera);
    this.light(camera, environment);
    this.shade(environment);
    return { width: size, height: size, channels: 3, pixels: this.postProcess(environment) };
  }

  /** At the nearest pixel of the last picture drawn. */
  depthAt(x: number, y: number): number {
    return this.buffer.depthAt(Math.round(x), Math.round(y));
  }

  /** Whether the last picture shows a projected point, which may lie up to `slack` under the surface. */
  isVisible([x, y, depth]: Vector, tolerance: number): boolean {
    const { size, triangleIds, inverseDepth } = this.buffer;
    if (!(Math.min(x, y) >= 0 && Math.max(x, y) < size - 1)) return false;
    const first = Math.floor(y) * size + Math.floor(x);
    return [first, first + 1, first + size, first + size + 1].some((at) => {
      const gap = depth - 1 / inverseDepth[at]!;
      return gap < -tolerance || (gap <= tolerance && !this.isInside(triangleIds[at]!));
    });
  }

  private isInside(triangle: number): boolean {
    return this.buffer.areas[triangle]! * this.winding > 0;
  }

  private light({ rotation }: MeshCamera, { lightDirection, contrast }: Environment): void {
    const { normals, lights } = this;
    const [x, y, z] = rotate(inverseOf(rotation), ...lightDirection);
    for (let i = 0; i < lights.length; i++) {
      const facing = normals[3 * i]! * x + normals[3 * i + 1]! * y + normals[3 * i + 2]! * z;
      lights[i] = 1 - contrast + contrast * Math.max(0, facing + WRAP);
    }
  }

  private shade({ backdrop, gains }: Environment): void {
    const { colours, corners, lights, mipmap, texelAreas } = this;
    const { size, inverseDepth, triangleIds, barycentric, projected, areas } = this.buffer;
    const { triangles } = this.mesh;
    const [red, green, blue] = gains;
    stretch(backdrop, colours, size);
    for (let at = 0; at < colours.length; at++) {
      if (inverseDepth[at] === 0) continue;
      const t = triangleIds[at]!;
      const a = triangles[3 * t]!;
      const b = triangles[3 * t + 1]!;
      const c = triangles[3 * t + 2]!;
      const depth = 1 / inverseDepth[at]!;
      const ofB = barycentric[2 * at]! * projected[3 * b + 2]! * depth;
      const ofC = barycentric[2 * at + 1]! * projected[3 * c + 2]! * depth;
      // Each level has a quarter of the texels of the last; take the one with 1 to 4 for a pixel.
      const level = (31 - Math.clz32(Math.abs(texelAreas[t]! / areas[t]!) | 1)) >> 1;
      const texel = sample(
        mipmap[Math.min(level, mipmap.length - 1)]!,
        corners[6 * t]! + ofB * corners[6 * t + 2]! + ofC * corners[6 * t + 4]!,
        corners[6 * t + 1]! + ofB * corners[6 * t + 3]! + ofC * corners[6 * t + 5]!,
      );
      const light = this.isInside(t)
        ? INSIDE_LIGHT
        : (1 - ofB - ofC) * lights[a]! + ofB * lights[b]! + ofC * lights[c]!;
      colours[at] = packed(
        Math.min(255, ((texel & 255) * light * red) | 0),
        Math.min(255, (((texel >> 8) & 255) * light * green) | 0),
        Math.min(255, ((texel >> 16) * light * blue) | 0),
      );
    }
  }

  /** Softens the outline's steps, and adds the sensor's noise. */
  private postProcess({ noise, noiseSeed }: Environment): Uint8Array {
    const { colours } = this;
    const { size, inverseDepth } = this.buffer;
    const pixels = new Uint8Array(3 * colours.length);
    const reach = Math.round(2 * noise);
    let state = noiseSeed | 0;
    for (let y = 0, at = 0; y < size; y++) {
      const above = y > 0 ? size : 0;
      const below = y < size - 1 ? size : 0;
      for (let x = 0; x < size; x++, at++) {
        const left = x > 0 ? at - 1 : at;
        const right = x < size - 1 ? at + 1 : at;
        let colour = colours[at]!;
        if (
          !inverseDepth[left] !== !inverseDepth[right] ||
          !inverseDepth[at - above] !== !inverseDepth[at + below]
        ) {
          const across = blend(colours[left]!, colours[right]!, 128);
          const down = blend(colours[at - above]!, colours[at + below]!, 128);
          colour = blend(colour, blend(across, down, 128), 176);
        }
        state = (Math.imul(state, 1664525) + 1013904223) | 0;
        const grain = ((state >> 24) * reach + 128) >> 8;
        pixels[3 * at] = Math.max(0, Math.min(255, (colour & 255) + grain));
        pixels[3 * at + 1] = Math.max(0, Math.min(255, ((colour >> 8) & 255) + grain));
        pixels[3 * at + 2] = Math.max(0, Math.min(255, (colour >> 16) + grain));
      }
    }
    return pixels;
  }
}
