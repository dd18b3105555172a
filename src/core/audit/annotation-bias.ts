import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { median } from '../linalg/median.ts';
import { span } from '../shapes/scheme.ts';
import { distance, hasPoint, pointAt, type Shape } from '../shapes/shape.ts';
import { PrecisionMatrix } from './precision-matrix.ts';
import type { ReferenceFit } from './reference-fit.ts';

/** The offset of a point is estimated once this many labels have placed it. */
const MIN_EXAMPLES = 3;
/** A point that the model lacks is interpolated from this many of the model's points. */
const NEIGHBOURS = 4;
/** The prior covariance weighs as much as this many labels. */
const PRIOR_FACES = 12;
/** The prior, in face units: independent noise, noise correlated over `lengthScale`, and a shift of the whole face. */
const PRIOR = { independent: 0.012, correlated: 0.025, lengthScale: 0.2, pose: 0.01 };
/** A floor on each point's standard deviation, since nobody would correct a smaller error. */
const MIN_DEVIATION = 0.006;

type Interpolation = { point: number; weight: number }[];

function medianShape(length: number, valuesOf: (coordinate: number) => number[]): Shape {
  return Float64Array.from({ length }, (_, i) => median(valuesOf(i).filter(Number.isFinite)));
}

/**
 * The systematic offsets of a dataset's labels from the model's fits. They are medians, so wrong labels do not move
 * them.
 */
export class AnnotationBias {
  /** The expected label of the mean shape, in face units. It misses the points that too few labels have. */
  readonly typicalLabel: Shape;
  private readonly interpolations: Interpolation[];
  private readonly offsets: Shape;

  /** `mapping` gives the model's point for each of the label's, or -1. */
  constructor(examples: readonly ReferenceFit[], mapping: readonly number[], meanShape: Shape) {
    const { length } = mapping;
    const places = medianShape(2 * length, (i) => examples.map(({ label }) => label[i]!));
    this.interpolations = mapping.map((shared, own) => {
      if (shared >= 0) return [{ point: shared, weight: 1 }];
      const near = span(0, meanShape.length / 2 - 1)
        .map((point) => ({
          point,
          weight: (distance(pointAt(places, own), pointAt(meanShape, point)) + 0.01) ** -2,
        }))
        .sort((a, b) => b.weight - a.weight)
        .slice(0, NEIGHBOURS);
      const total = near.reduce((sum, { weight }) => sum + weight, 0);
      return near.map(({ point, weight }) => ({ point, weight: weight / total }));
    });
    this.offsets = medianShape(2 * length, (i) => {
      const residuals = examples
        .map(({ label, fit }) => label[i]! - this.interpolated(fit, i))
        .filter(Number.isFinite);
      if (residuals.length >= MIN_EXAMPLES) return residuals;
      return mapping[i >> 1]! >= 0 ? [0] : [];
    });
    this.typicalLabel = this.expected(meanShape);
  }

  /** The label that this dataset would give a face with this fit. */
  expected(fit: Shape): Shape {
    return this.offsets.map((offset, i) => offset + this.interpolated(fit, i));
  }

  /** Estimates the inverse covariance of the residuals from inliers. `earlier` imputes their missing points. */
  estimatePrecision(examples: readonly ReferenceFit[], earlier?: PrecisionMatrix): PrecisionMatrix {
    const { length } = this.typicalLabel;
    const scatter = Array.from({ length }, () => new Float64Array(length));
    for (const { label, fit } of examples) {
      const residuals = this.expected(fit).map((value, i) => label[i]! - value);
      const filled = earlier ? earlier.imputed(residuals) : residuals.map((gap) => gap || 0);
      scatter.forEach((row, i) => {
        for (let j = 0; j <= i; j++) row[j]! += filled[i]! * filled[j]!;
      });
    }
    const covariance = new Matrix(length, length);
    for (let i = 0; i < length; i++) {
      for (let j = 0; j <= i; j++) {
        const learnt =
          (scatter[i]![j]! + PRIOR_FACES * this.priorCovariance(i, j)) / (examples.length + PRIOR_FACES);
        const value = learnt + (i === j ? MIN_DEVIATION ** 2 : 0);
        covariance.set(i, j, value).set(j, i, value);
      }
    }
    const inverse = new CholeskyDecomposition(covariance).solve(Matrix.eye(length));
    return new PrecisionMatrix(Float64Array.from(inverse.to1DArray()));
  }

  private interpolated(fit: Shape, coordinate: number): number {
    let sum = 0;
    for (const { point, weight } of this.interpolations[coordinate >> 1]!)
      sum += weight * fit[2 * point + (coordinate & 1)]!;
    return sum;
  }

  private priorCovariance(i: number, j: number): number {
    const { typicalLabel } = this;
    const own = i === j ? PRIOR.independent ** 2 : 0;
    if (i % 2 !== j % 2 || !hasPoint(typicalLabel, i >> 1) || !hasPoint(typicalLabel, j >> 1)) return own;
    const [a, b] = [pointAt(typicalLabel, i >> 1), pointAt(typicalLabel, j >> 1)];
    // Points far from the face's centre, as on the jaw and the hair, are placed less precisely.
    const inflation = Math.max(1, 2 * Math.hypot(a.x, a.y)) * Math.max(1, 2 * Math.hypot(b.x, b.y));
    const correlated = PRIOR.correlated ** 2 * Math.exp(-0.5 * (distance(a, b) / PRIOR.lengthScale) ** 2);
    return inflation * (own + correlated) + PRIOR.pose ** 2;
  }
}
