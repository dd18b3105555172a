import { DEGREE } from '../head-geometry/angles.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { compose, similarity, type Affine } from '../shapes/affine.ts';
import type { Head } from './head.ts';
import { WindowNetwork, type WindowNetworkData } from './window-network.ts';

/** A frame is rejected below these log odds. */
const MIN_SCORE = -3;
const MAX_ITERATIONS = 7;
/** The iteration stops at a step shorter than this, in box sizes. */
const CONVERGED_STEP = 0.04;

/** Regresses a frame onto the nearby face, in position, scale and angle. */
export class HeadRefiner {
  private readonly network: WindowNetwork;

  constructor(kernels: Kernels, data: WindowNetworkData) {
    this.network = new WindowNetwork(kernels, data);
  }

  /** `visit` is called with each frame that is not rejected. */
  refine(pyramid: Pyramid, frame: Affine, visit?: (frame: Affine) => void): Head | undefined {
    for (let iteration = 1; ; iteration++) {
      const [score = 0, x = 0, y = 0, logScale = 0, angle = 0, yaw = 0] = this.network.predict(
        pyramid,
        frame,
      );
      if (score < MIN_SCORE) return undefined;
      visit?.(frame);
      frame = compose(frame, similarity(Math.exp(logScale), angle, { x, y }));
      if (iteration === MAX_ITERATIONS || Math.hypot(x, y, logScale, angle / 2) < CONVERGED_STEP)
        return { frame, score, yaw: yaw / DEGREE };
    }
  }
}
