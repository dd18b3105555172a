// Shrinks a fit's fine detail toward the subject's own shape, which is the mean of the exemplars with a similar yaw.
// A Cauchy weight leaves large differences alone.
import { sum } from '../../../numbers.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import type { FaceDescriptor, Region } from './residual-kernel.ts';
import { COMPONENT_COUNT, type SdmSettings } from './settings.ts';

/** The index of the kernel component that stands for the yaw. */
const YAW_COMPONENT = 1;

export class SubjectShapePrior {
  private readonly settings: SdmSettings['shapePrior'];
  private readonly regions: readonly Region[];
  /** (p × p): every point's share in each point's neighbourhood. */
  private readonly shares: number[][];

  constructor(mean: Shape, regions: readonly Region[], settings: SdmSettings['shapePrior']) {
    const { neighbourhood } = (this.settings = settings);
    const points = span(0, pointCount(mean) - 1).map((point) => pointAt(mean, point));
    this.regions = regions;
    this.shares = points.map((point) => {
      const weights = points.map((other) => Math.exp(-((distance(point, other) / neighbourhood) ** 2) / 2));
      const total = sum(weights);
      return weights.map((weight) => weight / total);
    });
  }

  /** Returns a step (2p) in face units. `values` are the kernel's, between `face` and the exemplars. */
  stepFor(face: FaceDescriptor, exemplars: readonly FaceDescriptor[], values: Float32Array[]): Shape {
    const { ownWeight, strength, scale } = this.settings;
    const gaps = new Float64Array(face.shape.length);
    this.regions.forEach(({ coordinates }, region) => {
      const weights = exemplars.map((_, k) => values[region]![k * COMPONENT_COUNT + YAW_COMPONENT]!);
      const total = ownWeight + sum(weights);
      exemplars.forEach(({ shape }, k) => {
        for (const i of coordinates) gaps[i]! += (weights[k]! / total) * (shape[i]! - face.shape[i]!);
      });
    });
    const step = new Float64Array(gaps.length);
    this.shares.forEach((shares, point) => {
      let { x, y } = pointAt(gaps, point);
      for (let other = 0; other < shares.length; other++) {
        x -= shares[other]! * gaps[2 * other]!;
        y -= shares[other]! * gaps[2 * other + 1]!;
      }
      const pull = strength / (1 + (x * x + y * y) / scale ** 2);
      step.set([pull * x, pull * y], 2 * point);
    });
    return step;
  }
}
