import { Heap } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { clamp } from '../numbers.ts';
import type { GreyImage, Luma } from '../records/frame.ts';
import { compose, scaleOf, similarity, transformPoint, type Affine } from '../shapes/affine.ts';
import type { Box, Point } from '../shapes/shape.ts';

/** A level is read at steps of 0.75 to 1.5 pixels, which bilinear sampling bears without aliasing. */
const FINEST_STEP = 0.75;

/** Pixels in the kernels' memory. */
export interface Plane {
  address: number;
  width: number;
  height: number;
}

/** Part of an image, and the map from the image's coordinates to the part's. */
export interface Crop {
  image: GreyImage;
  fromImage: Affine;
}

function toLevel(level: number): Affine {
  const scale = 2 ** -level;
  const shift = (scale - 1) / 2;
  return similarity(scale, 0, { x: shift, y: shift });
}

/** An image pyramid. Each halved level is made when it is first needed. */
export class Pyramid {
  private readonly kernels: Kernels;
  private readonly heap: Heap;
  private levels: Plane[] = [];
  private minStep = 0;

  constructor(kernels: Kernels) {
    this.kernels = kernels;
    this.heap = new Heap(kernels.heap.memory);
  }

  get width(): number {
    return this.levels[0]!.width;
  }

  get height(): number {
    return this.levels[0]!.height;
  }

  /** The pixels may be changed only before the image is first read. */
  get pixels(): Uint8Array {
    return this.heap.view(Uint8Array, this.levels[0]!.address, this.width * this.height);
  }

  contains({ x, y }: Point): boolean {
    return Math.min(x, y, this.width - x, this.height - y) > 0;
  }

  load({ width, height, pixels, limitedRange }: Luma): this {
    this.allocate(width, height).set(pixels);
    if (limitedRange) this.kernels.expandRange(this.levels[0]!.address, pixels.length);
    return this;
  }

  /** Starts a new image, whose pixels the caller writes. */
  allocate(width: number, height: number): Uint8Array {
    this.heap.clear();
    // The warp reads a row below an image that is one pixel high.
    const address = this.heap.reserve(width * (height + 1));
    this.levels = [{ address, width, height }];
    this.minStep = 0;
    return this.pixels;
  }

  /** From now on, reads this image as if its pixels lay about `step` apart. */
  coarsen(step: number): void {
    this.minStep = step;
  }

  /** Fills a 16-bit canvas. A `softness` above 1 reads as if the image had that much less resolution. */
  warp(canvasToImage: Affine<'patch', 'image'>, canvas: Plane, softness = 1): void {
    const level = this.levelFor(Math.max(this.minStep, scaleOf(canvasToImage) * softness));
    const { address, width, height } = this.levels[level]!;
    const { xx, xy, x, yx, yy, y } = compose(toLevel(level), canvasToImage);
    this.kernels.warp(
      address,
      width,
      height,
      xx,
      xy,
      x,
      yx,
      yy,
      y,
      canvas.address,
      canvas.width,
      canvas.height,
    );
  }

  /** Copies a region out of the level that a warp of this step reads, so that warping the copy is the same. */
  crop(region: Box<'image'>, step: number): Crop {
    const level = this.levelFor(step);
    const plane = this.levels[level]!;
    const first = transformPoint(toLevel(level), region);
    const last = transformPoint(toLevel(level), { x: region.x + region.width, y: region.y + region.height });
    const within = (value: number, low: number, high: number): number => clamp(Math.round(value), low, high);
    const left = within(first.x, 0, plane.width - 1);
    const top = within(first.y, 0, plane.height - 1);
    const width = within(last.x, left + 1, plane.width) - left;
    const height = within(last.y, top + 1, plane.height) - top;
    const source = this.heap.view(Uint8Array, plane.address, plane.width * plane.height);
    const pixels = new Uint8Array(width * height);
    for (let row = 0; row < height; row++) {
      const start = (top + row) * plane.width + left;
      pixels.set(source.subarray(start, start + width), row * width);
    }
    const fromImage = compose(similarity(1, 0, { x: -left, y: -top }), toLevel(level));
    return { image: { width, height, pixels }, fromImage };
  }

  private levelFor(step: number): number {
    let level = 0;
    for (; step / 2 ** (level + 1) >= FINEST_STEP; level++) {
      const { address, width, height } = this.levels[level]!;
      if (width < 4 || height < 4) break;
      if (this.levels[level + 1]) continue;
      const half = {
        address: this.heap.reserve((width * height) / 4),
        width: width >> 1,
        height: height >> 1,
      };
      this.kernels.halve(address, width, height, half.address);
      this.levels.push(half);
    }
    return level;
  }
}
