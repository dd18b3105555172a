import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { DEGREE } from '../pose/angles.ts';
import { compose, similarity, type Affine } from '../shapes/affine.ts';
import type { Head } from './head.ts';
import { Network, type NetworkData } from './network.ts';

/** The log odds under which a frame is given up. */
const HOPELESS = -3;
const MAX_LOOKS = 7;
/** A move shorter than this, in boxes, has arrived. */
const ARRIVED = 0.04;

/** Moves a frame onto the face that it is near, in place, size and angle. */
export class HeadExaminer {
  private readonly network: Network;

  constructor(kernels: Kernels, data: NetworkData) {
    this.network = new Network(kernels, data);
  }

  /** `visit` is told of each frame that is not given up. */
  settle(pyramid: Pyramid, frame: Affine, visit?: (frame: Affine) => void): Head | undefined {
    for (let look = 1; ; look++) {
      const [score = 0, x = 0, y = 0, logScale = 0, angle = 0, yaw = 0] = this.network.look(pyramid, frame);
      if (score < HOPELESS) return undefined;
      visit?.(frame);
      frame = compose(frame, similarity(Math.exp(logScale), angle, { x, y }));
      if (look === MAX_LOOKS || Math.hypot(x, y, logScale, angle / 2) < ARRIVED)
        return { frame, score, yaw: yaw / DEGREE };
    }
  }
}
