import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { similarity, type Affine } from '../shapes/affine.ts';
import { scanSizes, type SizeRange } from './scan-sizes.ts';
import { WindowNetwork, type WindowNetworkData } from './window-network.ts';

const SIZE_STEP = 1.3;
/** In pixels. */
const MIN_FACE_SIZE = 22;
/** A face's centre lies at least this far inside the picture, in faces. */
const INSET = 0.2;
/** A window is proposed from these log odds up. */
const MIN_SCORE = -1;
/** This limit for each scale bounds the time. It exceeds the faces of one size in a crowd. */
const MAX_PROPOSALS = 256;

/** Slides a small network over the picture, and proposes the upright windows that may hold a face. */
export class HeadProposer {
  private readonly kernels: Kernels;
  private readonly network: WindowNetwork;

  constructor(kernels: Kernels, data: WindowNetworkData) {
    this.kernels = kernels;
    this.network = new WindowNetwork(kernels, data);
  }

  /** Yields the largest scale first, and within each scale the best window first. */
  *propose(pyramid: Pyramid, range: SizeRange): Generator<Affine> {
    for (const size of scanSizes(pyramid, range, MIN_FACE_SIZE, SIZE_STEP)) yield* this.peaks(pyramid, size);
  }

  private peaks(pyramid: Pyramid, size: number): Affine[] {
    using _ = this.kernels.heap.scope();
    const step = size / this.network.window.span;
    const halfCount = (length: number): number => Math.max(0, Math.ceil((length / 2 - INSET * size) / step));
    const [across, down] = [halfCount(pyramid.width), halfCount(pyramid.height)];
    const columns = 2 * across + 1;
    const centre = { x: (pyramid.width - 1) / 2, y: (pyramid.height - 1) / 2 };
    const scores = this.network.scan(pyramid, similarity(size, 0, centre), columns, 2 * down + 1);
    const peaks: number[] = [];
    for (let at = 0; at < scores.length; at++)
      if (scores[at]! > MIN_SCORE && isPeak(scores, columns, at)) peaks.push(at);
    return peaks
      .sort((a, b) => scores[b]! - scores[a]!)
      .slice(0, MAX_PROPOSALS)
      .map((at) =>
        similarity(size, 0, {
          x: centre.x + step * ((at % columns) - across),
          y: centre.y + step * (Math.floor(at / columns) - down),
        }),
      );
  }
}

function isPeak(scores: Float32Array, columns: number, at: number): boolean {
  const column = at % columns;
  for (let row = at - columns; row <= at + columns; row += columns) {
    for (let step = column > 0 ? -1 : 0; step <= (column < columns - 1 ? 1 : 0); step++)
      if ((scores[row + step] ?? -Infinity) > scores[at]!) return false;
  }
  return true;
}
