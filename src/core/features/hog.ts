// Histograms of oriented gradients (Dalal and Triggs, 2005) around each point, in the two forms of `Descriptor`.
import type { Plane } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { blockNorms, descriptorLength, type Descriptor } from './descriptor.ts';

/** One grey level, in the canvas's fixed point. */
export const GREY_LEVEL = 64;
/** Keeps the sum of four pixels' votes within 16 bits. */
const VOTE_SCALE = 0.35;
const SCRATCH_BYTES = 1024;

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

export class Hog {
  private readonly kernels: Kernels;
  private readonly descriptor: Descriptor;
  private readonly norm: number;
  private readonly table: number;
  private readonly scratch: number;
  private readonly patchLength: number | undefined;

  constructor(kernels: Kernels, descriptor: Descriptor, byPatch = false) {
    this.patchLength = byPatch ? descriptorLength(descriptor) : undefined;
    this.kernels = kernels;
    this.descriptor = descriptor;
    this.norm = blockNorms.indexOf(descriptor.norm);
    this.scratch = kernels.heap.reserve(SCRATCH_BYTES);
    this.table =
      descriptor.kind === 'soft' ? kernels.heap.copy(Int16Array, voteTable(descriptor.bins)).byteOffset : 0;
  }

  /** `points` is (patches × 2). Its rows count from the canvas's second, as the first serves only the gradients. */
  describe(canvas: Plane, points: Float32Array, features: number): void {
    const { kernels, descriptor, norm, scratch, patchLength } = this;
    using _ = kernels.heap.scope();
    const { gain } = descriptor;
    const centres = points.byteOffset;
    const count = points.length / 2;
    let { width } = canvas;
    let height = canvas.height - 2;
    if (descriptor.kind === 'max') {
      const [dx, dy] = this.gradientsOf(canvas);
      kernels.hardVotes(dx, dy, width * height);
      // prettier-ignore
      kernels.describeMaxBlocks(dx, dy, width, height, centres, count, norm, gain, GREY_LEVEL, scratch, features);
      return;
    }

    // Votes are summed over 2 x 2 pixels, and pooled again for each further level.
    const { bins, grids } = descriptor;
    const votes = kernels.heap.reserve(4 * width * height);
    const smooth = kernels.heap.reserve(4 * width * height);
    if (bins === 8) kernels.octantVotes(canvas.address, width, height, this.table, votes);
    else kernels.softVotes(...this.gradientsOf(canvas), width, height, this.table, votes);
    width /= 2;
    height /= 2;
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
      const block = cells * cells * bins;
      // prettier-ignore
      kernels.describeGrids(smooth, width, height, 1 << level, centres, count, cells, spacing, bins, norm, gain, epsilon, scratch, features, patchLength ?? block);
      features += patchLength ? block : count * block;
    }
  }

  private gradientsOf({ address, width, height }: Plane): [dx: number, dy: number] {
    const { kernels } = this;
    const [dx, dy] = [kernels.heap.reserve(2 * width * height), kernels.heap.reserve(2 * width * height)];
    kernels.gradients(address, width, height - 2, dx, dy);
    return [dx, dy];
  }
}
