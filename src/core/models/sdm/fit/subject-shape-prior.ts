import { sum } from '../../../numbers.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import { POSE_COMPONENT, COMPONENT_COUNT, type FaceDescriptor } from './residual-kernel.ts';
import type { Region } from './regions.ts';

/** What the fit's own shape weighs, against each known one's tie to it. */
const OWN_WEIGHT = 1.1;
const PULL = 0.5;
/** In face units. Differences much over this are a blink or a smile, and are left alone. */
const SLIGHT = 0.0067;
/** In face units. What points so near each other share is the head's pose. */
const NEIGHBOURHOOD = 0.11;

/** Draws a fit's fine detail toward the person's own, as it was seen from the same side. */
export class SubjectShapePrior {
  private readonly regions: readonly Region[];
  /** For each point, every point's share in its neighbourhood. */
  private readonly shares: number[][];

  constructor(mean: Shape, regions: readonly Region[]) {
    const points = span(0, pointCount(mean) - 1).map((point) => pointAt(mean, point));
    this.regions = regions;
    this.shares = points.map((point) => {
      const weights = points.map((other) => Math.exp(-((distance(point, other) / NEIGHBOURHOOD) ** 2) / 2));
      const total = sum(weights);
      return weights.map((weight) => weight / total);
    });
  }

  /** In face units. `ties` are those of `look` to the `known` ones. */
  stepFor(look: FaceDescriptor, known: readonly FaceDescriptor[], ties: Float32Array[]): Shape {
    const gaps = new Float64Array(look.shape.length);
    this.regions.forEach(({ coordinates }, region) => {
      const weights = known.map((_, face) => ties[region]![face * COMPONENT_COUNT + POSE_COMPONENT]!);
      const total = OWN_WEIGHT + sum(weights);
      known.forEach(({ shape }, face) => {
        for (const i of coordinates) gaps[i]! += (weights[face]! / total) * (shape[i]! - look.shape[i]!);
      });
    });
    const step = new Float64Array(gaps.length);
    this.shares.forEach((shares, point) => {
      let { x, y } = pointAt(gaps, point);
      for (let other = 0; other < shares.length; other++) {
        x -= shares[other]! * gaps[2 * other]!;
        y -= shares[other]! * gaps[2 * other + 1]!;
      }
      const pull = PULL / (1 + (x * x + y * y) / SLIGHT ** 2);
      step.set([pull * x, pull * y], 2 * point);
    });
    return step;
  }
}
