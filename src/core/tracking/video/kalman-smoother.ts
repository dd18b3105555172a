import type { Kernels } from '../../kernels/kernels.ts';
import { scaleOf } from '../../shapes/affine.ts';
import type { Shape } from '../../shapes/shape.ts';
import type { FacePatch } from './face-patch.ts';
import { flowBetween } from './optical-flow.ts';

// Distances are in patch pixels, and variances in units of the fit's own.
/** What even a perfect flow adds to a point's variance in a frame. */
const PROCESS_NOISE = 0.1;
/** At this variance the flow is worth no more than a fit. A blink's is a hundred times as large. */
const FLOW_VARIANCE_UNIT = 0.025;
/** A fit this far from the flow's prediction overrides it. */
const INNOVATION_SCALE = 0.4;
/** A resting point stays put until its estimate is about this far off: half a percent of the face. */
const DEAD_BAND = 0.3;
/** A face whose points keep up this speed is not at rest. */
const RESTING_SPEED = 0.08;
/** The weight of the newest frame in that speed. */
const SPEED_RATE = 0.3;

/**
 * Removes the jitter from one face's fits. Each point has a Kalman filter that predicts by optical flow, and is
 * held while the picture around it is at rest. Where the picture changes, the fit passes through, so nothing lags.
 */
export class KalmanSmoother {
  private readonly kernels: Kernels;
  private patch: FacePatch;
  private estimate: Shape;
  private output: Shape;
  private readonly variance: Float64Array;
  private readonly velocity: Float64Array;

  constructor(kernels: Kernels, patch: FacePatch, fit: Shape) {
    this.kernels = kernels;
    this.patch = patch;
    this.estimate = fit;
    this.output = fit;
    this.variance = new Float64Array(fit.length / 2).fill(1);
    this.velocity = new Float64Array(fit.length);
  }

  /** `fit` must lack the same points as the first fit. */
  next(patch: FacePatch, fit: Shape): Shape {
    const { variance } = this;
    const { shape: estimate, variance: flowVariance } = flowBetween(
      this.kernels,
      this.patch,
      patch,
      this.estimate,
    );
    const pixel = scaleOf(patch.toImage);
    const motion = (this.squaredSpeed(estimate, pixel) / RESTING_SPEED ** 2) ** 2;
    const output = this.output.slice();
    const squaredDistance = (a: Shape, b: Shape, i: number): number =>
      ((a[i]! - b[i]!) ** 2 + (a[i + 1]! - b[i + 1]!) ** 2) / pixel ** 2;
    for (let point = 0, i = 0; i < fit.length; point++, i += 2) {
      const change = (flowVariance[point]! / FLOW_VARIANCE_UNIT) ** 2;
      const innovation = (squaredDistance(fit, estimate, i) / INNOVATION_SCALE ** 2) ** 2;
      variance[point] = moveToward(estimate, fit, i, variance[point]! + PROCESS_NOISE + change + innovation);
      const offset = squaredDistance(estimate, output, i) / DEAD_BAND ** 2;
      moveToward(output, estimate, i, offset + change + motion);
    }
    this.patch = patch;
    this.estimate = estimate;
    return (this.output = output);
  }

  /** Uses running means of the velocities, in which noise cancels and real movement does not. */
  private squaredSpeed(moved: Shape, pixel: number): number {
    const { velocity, estimate } = this;
    let squares = 0;
    for (let i = 0; i < velocity.length; i++) {
      velocity[i]! += SPEED_RATE * (((moved[i]! - estimate[i]!) / pixel || 0) - velocity[i]!);
      squares += velocity[i]! ** 2;
    }
    return (2 * squares) / velocity.length;
  }
}

/** Moves the point at `i` toward its target. `odds` is the ratio of their variances. Returns the Kalman gain. */
function moveToward(shape: Shape, target: Shape, i: number, odds: number): number {
  const gain = odds / (odds + 1);
  shape[i]! += gain * (target[i]! - shape[i]!);
  shape[i + 1]! += gain * (target[i + 1]! - shape[i + 1]!);
  return gain;
}
