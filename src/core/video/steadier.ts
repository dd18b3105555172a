import { scaleOf } from '../shapes/affine.ts';
import type { Shape } from '../shapes/shape.ts';
import type { FacePatch } from './face-patch.ts';
import { flowBetween } from './point-flow.ts';

// Distances are in patch pixels, and variances in units of the fit's own.
/** What even a perfect flow adds to a point's variance in a frame. */
const DRIFT = 0.1;
/** The flow's doubt at which it is worth no more than a fit. A blink's is a hundred times that. */
const DOUBT = 0.025;
/** A fit this far from the flow's point overrules it. */
const OVERRULE = 0.4;
/** A resting point stays put until its estimate is about this far off: half a percent of the face. */
const SLACK = 0.3;
/** A face whose points keep up this speed is not at rest. */
const RESTING_SPEED = 0.08;
/** The newest frame's share in that speed. */
const SPEED_RATE = 0.3;

/**
 * Takes the noise out of one face's fits. A Kalman filter for each point predicts by optical flow, and a point is
 * held while the picture around it is at rest. Where the picture changes, the fit passes untouched, so nothing lags.
 */
export class Steadier {
  private patch: FacePatch;
  private estimate: Shape;
  private shown: Shape;
  private readonly variance: Float64Array;
  private readonly velocity: Float64Array;

  constructor(patch: FacePatch, fit: Shape) {
    this.patch = patch;
    this.estimate = fit;
    this.shown = fit;
    this.variance = new Float64Array(fit.length / 2).fill(1);
    this.velocity = new Float64Array(fit.length);
  }

  /** `fit` misses the same points as the first. */
  next(patch: FacePatch, fit: Shape): Shape {
    const { variance } = this;
    const { shape: estimate, doubt } = flowBetween(this.patch, patch, this.estimate);
    const pixel = scaleOf(patch.toImage);
    const unrest = (this.squaredSpeed(estimate, pixel) / RESTING_SPEED ** 2) ** 2;
    const shown = this.shown.slice();
    const gap = (a: Shape, b: Shape, i: number): number =>
      ((a[i]! - b[i]!) ** 2 + (a[i + 1]! - b[i + 1]!) ** 2) / pixel ** 2;
    for (let point = 0, i = 0; i < fit.length; point++, i += 2) {
      const change = (doubt[point]! / DOUBT) ** 2;
      const prior = variance[point]! + DRIFT + change + (gap(fit, estimate, i) / OVERRULE ** 2) ** 2;
      variance[point] = approach(estimate, fit, i, prior);
      approach(shown, estimate, i, gap(estimate, shown, i) / SLACK ** 2 + change + unrest);
    }
    this.patch = patch;
    this.estimate = estimate;
    return (this.shown = shown);
  }

  /** Of the points' recent velocities, in which noise cancels and real movement does not. */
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

/** Moves the point at `i` toward its target, `odds` to 1. Returns the share of the way. */
function approach(shape: Shape, target: Shape, i: number, odds: number): number {
  const share = odds / (odds + 1);
  shape[i]! += share * (target[i]! - shape[i]!);
  shape[i + 1]! += share * (target[i + 1]! - shape[i + 1]!);
  return share;
}
