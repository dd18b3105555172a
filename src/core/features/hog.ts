import type { Plane } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { blockNorms, type Descriptor, type MaxHog, type SoftHog } from './descriptor.ts';

/** One grey level, in the canvas's fixed point. */
export const GREY_LEVEL = 64;
/** Keeps the sum of four pixels' votes within 16 bits. */
const VOTE_SCALE = 0.35;
const SCRATCH_BYTES = 1024;

interface Gradients {
  dx: number;
  dy: number;
  width: number;
  height: number;
}

/** Lane k weighs the cross product with orientation k - 1; the one with k + 1 is another lane's, negated. */
export function voteTable(bins: number): Int16Array {
  const table = new Int16Array(24);
  for (let lane = 0; lane < 8; lane++) {
    const angle = (2 * Math.PI * (lane - 1)) / bins;
    const weight = lane < bins ? VOTE_SCALE * 32767 : 0;
    table[lane] = Math.round(-Math.sin(angle) * weight);
    table[8 + lane] = Math.round(Math.cos(angle) * weight);
    const other = (lane + 2 + bins / 2) % bins;
    table[16 + lane] = 2 * other + ((2 * other + 1) << 8);
  }
  return table;
}

/** Describes the neighbourhoods of points on a canvas. */
export class Hog {
  private readonly kernels: Kernels;
  private readonly descriptor: Descriptor;
  private readonly norm: number;
  private readonly table: number;
  private readonly scratch: number;

  constructor(kernels: Kernels, descriptor: Descriptor) {
    this.kernels = kernels;
    this.descriptor = descriptor;
    this.norm = blockNorms.indexOf(descriptor.norm);
    this.scratch = kernels.heap.reserve(SCRATCH_BYTES);
    this.table =
      descriptor.kind === 'soft' ? kernels.heap.copy(Int16Array, voteTable(descriptor.bins)).byteOffset : 0;
  }

  /** `points` count rows from the canvas's second, as its first and last serve only the gradients. */
  describe(canvas: Plane, points: Float32Array, features: number): void {
    const { kernels, descriptor } = this;
    using _ = kernels.heap.scope();
    const { width } = canvas;
    const height = canvas.height - 2;
    const dx = kernels.heap.reserve(2 * width * height);
    const dy = kernels.heap.reserve(2 * width * height);
    kernels.gradients(canvas.address, width, height, dx, dy);
    if (descriptor.kind === 'max') this.describeMax(descriptor, { dx, dy, width, height }, points, features);
    else this.describeSoft(descriptor, { dx, dy, width, height }, points, features);
  }

  private describeMax(
    { gain }: MaxHog,
    { dx, dy, width, height }: Gradients,
    points: Float32Array,
    features: number,
  ): void {
    const { kernels, norm, scratch } = this;
    const count = points.length / 2;
    kernels.hardVotes(dx, dy, width * height);
    kernels.describeMaxBlocks(
      dx,
      dy,
      width,
      height,
      points.byteOffset,
      count,
      norm,
      gain,
      GREY_LEVEL,
      scratch,
      features,
    );
  }

  private describeSoft(
    { bins, grids, gain }: SoftHog,
    gradients: Gradients,
    points: Float32Array,
    features: number,
  ): void {
    const { kernels, norm, scratch } = this;
    const count = points.length / 2;
    let width = gradients.width / 2;
    let height = gradients.height / 2;
    const votes = kernels.heap.reserve(16 * width * height);
    const smooth = kernels.heap.reserve(16 * width * height);
    kernels.softVotes(gradients.dx, gradients.dy, gradients.width, gradients.height, this.table, votes);
    kernels.blurChannels(votes, width, height, smooth);
    let level = 1;
    for (const grid of grids) {
      for (; level < grid.level; level++) {
        kernels.poolChannels(smooth, width, height, votes);
        width >>= 1;
        height >>= 1;
        kernels.blurChannels(votes, width, height, smooth);
      }
      const { cells, spacing } = grid;
      const epsilon = GREY_LEVEL * cells;
      // prettier-ignore
      kernels.describeGrids(smooth, width, height, 2 ** level, points.byteOffset, count, cells, spacing, bins, norm, gain, epsilon, scratch, features);
      features += count * cells * cells * bins;
    }
  }
}
