import type { WarpedImage } from '../../features/face-features.ts';
import { scanTriangle, triangleMap } from '../../image/piecewise-affine.ts';
import type { Plane } from '../../image/pyramid.ts';
import { coveredPixels, valueAt, type Picture } from '../../image/texture.ts';
import { roundUp } from '../../kernels/heap.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { compose, invert, type Affine } from '../../shapes/affine.ts';
import type { Shape } from '../../shapes/shape.ts';
import { faceTriangles, inPatch, toPatch } from './mesh.ts';
import type { Mesh, TexturePlan } from './model.ts';

/** Edge strengths are pooled into cells of this many pixels a side. */
const CELL = 4;
const DIRECTIONS = 8;
/** A cell's edges are weighed against their own sum plus this share of the mean cell's. */
const EDGE_FLOOR = 0.6;

/** Grey levels are read from blocks of 2 x 2 pixels within the face. Gives each block's first pixel. */
function greyBlocks(mesh: Mesh, size: number): number[] {
  const half = size / 2;
  const frame = { width: half, height: half, reference: inPatch(mesh.reference, half) };
  return coveredPixels({ ...frame, triangles: faceTriangles(mesh) }).map(
    (block) => 2 * (Math.floor(block / half) * size + (block % half)),
  );
}

/** A multiple of 16, as the kernels need. */
export function textureLength(mesh: Mesh, { size, edges }: TexturePlan): number {
  return roundUp(greyBlocks(mesh, size).length, 16) + (edges ? DIRECTIONS * (size / CELL) ** 2 : 0);
}

/**
 * Sets the mean to 0 and the variance to 1, in place. A flat patch becomes stripes, as zeros are close to every
 * face.
 */
export function standardise(values: Float32Array): Float32Array {
  let sum = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    sum += values[i]!;
    squares += values[i]! * values[i]!;
  }
  const mean = sum / values.length;
  const variance = squares / values.length - mean * mean;
  const gain = variance > 1e-9 * mean * mean ? 1 / Math.sqrt(variance) : 0;
  for (let i = 0; i < values.length; i++) values[i] = gain ? (values[i]! - mean) * gain : 1 - 2 * (i & 1);
  return values;
}

/** Warps what lies under a shape onto the mean shape. Each result is overwritten by the next call. */
export class TextureSampler {
  private readonly plan: TexturePlan;
  private readonly mesh: Mesh;
  private readonly reference: Shape;
  private readonly fromPatch: Affine<'patch', 'canonical'>;
  /** For each triangle, rows of (y, left, right). */
  private readonly runs: number[][];
  private readonly blocks: number[];
  private readonly canvas: Plane;
  private readonly posed: Picture;
  private readonly patch: Float32Array;
  /** With a ring of cells that catches what spills over the edge. */
  private readonly votes: Float32Array;
  private readonly texture: Float32Array;

  constructor({ heap }: Kernels, mesh: Mesh, plan: TexturePlan) {
    const { size } = plan;
    const grid = { width: size, height: size };
    this.plan = plan;
    this.mesh = mesh;
    this.reference = inPatch(mesh.reference, size);
    this.fromPatch = invert(toPatch(size));
    this.runs = mesh.triangles.map((triangle) => {
      const runs: number[] = [];
      scanTriangle(this.reference, triangle, grid, (...run) => runs.push(...run));
      return runs;
    });
    const pixels = heap.zeros(Int16Array, size * size);
    this.canvas = { ...grid, address: pixels.byteOffset };
    this.posed = { ...grid, channels: 1, pixels };
    this.patch = new Float32Array(size * size);
    this.votes = new Float32Array(DIRECTIONS * (size / CELL + 2) ** 2);
    this.texture = new Float32Array(textureLength(mesh, plan));
    this.blocks = greyBlocks(mesh, size);
  }

  /** `shape` is in view units, which `pose` takes to the view's coordinates. */
  pixels(
    { pyramid, toImage, softness }: WarpedImage,
    pose: Affine<'canonical', 'image'>,
    shape: ArrayLike<number>,
  ): Float32Array {
    const { patch, posed } = this;
    const { size } = this.plan;
    // The kernel does the pose and the smoothing; what is left is a small warp within the patch.
    pyramid.warp(compose(toImage, compose(pose, this.fromPatch)), this.canvas, softness);
    const target = inPatch(shape, size);
    this.mesh.triangles.forEach((triangle, index) => {
      const { xx, xy, x, yx, yy, y } = triangleMap(this.reference, target, triangle);
      const runs = this.runs[index]!;
      for (let run = 0; run < runs.length; run += 3) {
        const v = runs[run]!;
        for (let u = runs[run + 1]!, end = runs[run + 2]!; u < end; u++)
          patch[v * size + u] = valueAt(posed, xx * u + xy * v + x, yx * u + yy * v + y, 0);
      }
    });
    return patch;
  }

  /** Samples the texture g. Grey levels and edges are standardised separately. */
  sample(image: WarpedImage, pose: Affine<'canonical', 'image'>, shape: ArrayLike<number>): Float32Array {
    const { size, edges } = this.plan;
    const patch = this.pixels(image, pose, shape);
    const { blocks } = this;
    const grey = this.texture.subarray(0, blocks.length);
    for (let i = 0; i < blocks.length; i++) {
      const at = blocks[i]!;
      grey[i] = patch[at]! + patch[at + 1]! + patch[at + size]! + patch[at + size + 1]!;
    }
    standardise(grey);
    if (edges) {
      this.vote();
      standardise(this.normaliseCells(this.texture.subarray(roundUp(grey.length, 16))));
    }
    return this.texture;
  }

  /** A gradient is split between the axis and the diagonal beside it, and among the four nearest cells. */
  private vote(): void {
    const { patch, votes } = this;
    const { size } = this.plan;
    const stride = DIRECTIONS * (size / CELL + 2);
    votes.fill(0);
    for (let y = 1; y < size - 1; y++) {
      const row = ((y + CELL / 2) / CELL) | 0;
      const down = (y + CELL / 2 + 0.5) / CELL - row;
      for (let x = 1, at = y * size + 1; x < size - 1; x++, at++) {
        const dx = patch[at + 1]! - patch[at - 1]!;
        const dy = patch[at + size]! - patch[at - size]!;
        const wide = Math.abs(dx);
        const tall = Math.abs(dy);
        const column = ((x + CELL / 2) / CELL) | 0;
        const across = (x + CELL / 2 + 0.5) / CELL - column;
        const cell = row * stride + DIRECTIONS * column;
        const axis = wide > tall ? +(dx < 0) : 2 + +(dy < 0);
        const diagonal = 4 + +(dx < 0) + 2 * +(dy < 0);
        addBilinear(votes, cell + axis, stride, Math.abs(wide - tall), across, down);
        addBilinear(votes, cell + diagonal, stride, Math.SQRT2 * Math.min(wide, tall), across, down);
      }
    }
  }

  private normaliseCells(edges: Float32Array): Float32Array {
    const cells = this.plan.size / CELL;
    const { votes } = this;
    let total = 1e-6;
    for (let i = 0; i < votes.length; i++) total += votes[i]!;
    const floor = (EDGE_FLOOR * total) / cells ** 2;
    for (let cell = 0; cell < cells * cells; cell++) {
      const from = DIRECTIONS * ((Math.floor(cell / cells) + 1) * (cells + 2) + (cell % cells) + 1);
      let sum = floor;
      for (let k = 0; k < DIRECTIONS; k++) sum += votes[from + k]!;
      for (let k = 0; k < DIRECTIONS; k++) edges[DIRECTIONS * cell + k] = Math.sqrt(votes[from + k]! / sum);
    }
    return edges;
  }
}

function addBilinear(
  votes: Float32Array,
  at: number,
  stride: number,
  vote: number,
  across: number,
  down: number,
): void {
  const lower = vote * down;
  const upper = vote - lower;
  votes[at]! += upper - upper * across;
  votes[at + DIRECTIONS]! += upper * across;
  votes[at + stride]! += lower - lower * across;
  votes[at + stride + DIRECTIONS]! += lower * across;
}
