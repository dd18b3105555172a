import { GREY_LEVEL, voteTable } from '../features/hog.ts';
import type { Plane } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, similarity, type Affine } from '../shapes/affine.ts';

/** A cell's side, in canvas pixels. */
export const CELL = 4;
export const CELL_FEATURES = 8;
const GAIN = 300;
/** Keeps the noise of a flat area from being stretched into edges. */
const EPSILON = 12 * GREY_LEVEL;

/** The square of cells that is the input of a network. */
export interface Window {
  /** In cells, and a multiple of four. */
  side: number;
  /** The number of cells across the head's box. */
  span: number;
  /** Whether each cell's brightness and contrast within the window follow the orientations. */
  shaded: boolean;
}

export function windowLength({ side, shaded }: Window): number {
  return (CELL_FEATURES + (shaded ? 2 : 0)) * side * side;
}

/** Dense HOG: for each cell, eight signed orientations normalised by the cells around it. */
export class DenseHog {
  private readonly kernels: Kernels;
  private readonly table: number;

  constructor(kernels: Kernels) {
    this.kernels = kernels;
    this.table = kernels.heap.copy(Int16Array, voteTable(CELL_FEATURES)).byteOffset;
  }

  /** Reserves the pixels of these cells, with their border. `columns` must be even. */
  reserveCanvas(columns: number, rows: number): Plane {
    const [width, height] = [CELL * (columns + 2), CELL * (rows + 2) + 2];
    return { address: this.kernels.heap.reserve(2 * width * height), width, height };
  }

  describeWindow(canvas: Plane, { side, shaded }: Window, features: number): void {
    const { heap } = this.kernels;
    this.describe(canvas, features);
    if (!shaded) return;
    using _ = heap.scope();
    const [moments, shades] = [heap.reserve(8 * side ** 2), features + CELL_FEATURES * side ** 2];
    this.kernels.shadeCells(canvas.address, canvas.width, side, GREY_LEVEL, moments, shades);
  }

  describe(canvas: Plane, cells: number): void {
    const { kernels } = this;
    using _ = kernels.heap.scope();
    const { width } = canvas;
    const height = canvas.height - 2;
    const votes = kernels.heap.reserve(4 * width * height);
    const smooth = kernels.heap.reserve(4 * width * height);
    kernels.octantVotes(canvas.address, width, height, this.table, votes);
    kernels.blurChannels(votes, width / 2, height / 2, smooth);
    kernels.poolChannels(smooth, width / 2, height / 2, votes);
    kernels.normaliseCells(votes, width / CELL, height / CELL, GAIN, EPSILON, cells);
  }
}

/** The canvas is centred on the origin of `frame`, and has `span` cells to its unit. */
export function canvasToImage({ width, height }: Plane, frame: Affine, span: number): Affine {
  const step = 1 / (CELL * span);
  return compose(frame, similarity(step, 0, { x: (step * (1 - width)) / 2, y: (step * (1 - height)) / 2 }));
}
