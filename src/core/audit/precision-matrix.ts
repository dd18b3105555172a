import { dot } from '../linalg/dot.ts';
import type { Point, Shape } from '../shapes/shape.ts';

/** A group of points, and the common shift that best explains their residuals. */
export interface Shift {
  points: readonly number[];
  by: Point;
  /** How much of the squared Mahalanobis distance it takes away. */
  gain: number;
}

/** The inverse covariance P of the residuals between labels and expected labels. A residual may miss points. */
export class PrecisionMatrix {
  private readonly values: Float64Array;
  private readonly size: number;
  /** Neighbouring labels tend to miss the same points. */
  private last: { key: string; swept: Float64Array } | undefined;

  constructor(values: Float64Array) {
    this.values = values;
    this.size = Math.sqrt(values.length);
  }

  /** Replaces the missing values with their conditional means. */
  imputed(residuals: Shape): Shape {
    const swept = this.sweptFor(residuals);
    const known = residuals.map((residual) => residual || 0);
    return residuals.map((residual, i) =>
      Number.isNaN(residual) ? -dot(this.row(swept, i), known) : residual,
    );
  }

  /** Returns P r over the points that are present, and 0 for the others. Its product with r is the squared distance. */
  times(residuals: Shape): Shape {
    const swept = this.sweptFor(residuals);
    const known = residuals.map((residual) => residual || 0);
    return residuals.map((residual, i) => (Number.isNaN(residual) ? 0 : dot(this.row(swept, i), known)));
  }

  /** Generalised least squares for each group of points, which must all be present. */
  shifts(residuals: Shape, groups: readonly (readonly number[])[]): Shift[] {
    const { size } = this;
    const swept = this.sweptFor(residuals);
    const weighted = this.times(residuals);
    return groups.map((points) => {
      let [x, y, xx, xy, yy] = [0, 0, 0, 0, 0];
      for (const a of points) {
        x += weighted[2 * a]!;
        y += weighted[2 * a + 1]!;
        for (const b of points) {
          const at = 2 * (a * size + b);
          xx += swept[at]!;
          xy += swept[at + 1]!;
          yy += swept[at + size + 1]!;
        }
      }
      const determinant = xx * yy - xy * xy;
      const by = { x: (yy * x - xy * y) / determinant, y: (xx * y - xy * x) / determinant };
      return { points, by, gain: by.x * x + by.y * y };
    });
  }

  private row(matrix: Float64Array, i: number): Float64Array {
    return matrix.subarray(i * this.size, (i + 1) * this.size);
  }

  /**
   * The sweep operator on the missing coordinates. Their rows become regressions on the others, whose rows become the
   * marginal precision.
   */
  private sweptFor(residuals: Shape): Float64Array {
    const missing: number[] = [];
    residuals.forEach((residual, i) => Number.isNaN(residual) && missing.push(i));
    if (missing.length === 0) return this.values;
    const key = missing.join();
    if (this.last?.key === key) return this.last.swept;
    const { size } = this;
    const swept = this.values.slice();
    for (const k of missing) {
      const pivot = this.row(swept, k);
      const scale = 1 / pivot[k]!;
      for (let j = 0; j < size; j++) pivot[j]! *= scale;
      for (let start = 0; start < swept.length; start += size) {
        const share = start === k * size ? 0 : swept[start + k]!;
        for (let j = 0; j < size; j++) swept[start + j]! -= share * pivot[j]!;
      }
    }
    this.last = { key, swept };
    return swept;
  }
}
