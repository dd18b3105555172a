import { alignedTo, averageShape } from '../shapes/mean-shape.ts';
import { presentPoints, type Shape } from '../shapes/shape.ts';

/** Each run's mean error at each point, as a fraction of the normalising length. */
export class PointErrorAccumulator {
  private readonly counts: Float64Array;
  private readonly sums: Float64Array[];

  constructor(runs: number, points: number) {
    this.counts = new Float64Array(points);
    this.sums = Array.from({ length: runs }, () => new Float64Array(points));
  }

  /** By run and point; null for a point that no face has. */
  get means(): (number | null)[][] {
    return this.sums.map((sums) => Array.from(this.counts, (count, i) => (count ? sums[i]! / count : null)));
  }

  /** Takes a face that every run found, and the points that all of them have. */
  add(label: Shape, fits: readonly Shape[], points: readonly number[], length: number): void {
    for (const point of points) this.counts[point]!++;
    fits.forEach((fit, run) => {
      const sums = this.sums[run]!;
      for (const point of points) {
        const [dx, dy] = [fit[2 * point]! - label[2 * point]!, fit[2 * point + 1]! - label[2 * point + 1]!];
        sums[point]! += Math.sqrt(dx * dx + dy * dy) / length;
      }
    });
  }

  merge(other: PointErrorAccumulator): void {
    other.counts.forEach((count, point) => {
      this.counts[point]! += count;
      this.sums.forEach((sums, run) => (sums[point]! += other.sums[run]![point]!));
    });
  }
}

/** A typical face to draw errors on, upright if its faces are on the whole. Points that none has are missing. */
export function typicalShape(shapes: readonly Shape[]): Shape {
  const fullest = shapes.reduce((a, b) => (presentPoints(b).length > presentPoints(a).length ? b : a));
  const mean = averageShape(shapes, (shape) => alignedTo(fullest, shape));
  // The plain average keeps the faces' mean tilt, where `fullest` has its own.
  return alignedTo(
    averageShape(shapes, (shape) => alignedTo(shape, mean)),
    mean,
  );
}
