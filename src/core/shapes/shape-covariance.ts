import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { invert, transformShape, type Affine } from './affine.ts';
import { hasPoint, presentPoints, type Shape } from './shape.ts';

/** The length scale, in face units, of a smooth kernel that is added to the sample covariance. */
const LENGTH_SCALE = 0.2;
/** That kernel's variance, as a share of the examples'. It makes up for their small number. */
const SMOOTH_SHARE = 0.15;
/** The share of each point's variance that is independent of the other points. */
const INDEPENDENT_SHARE = 0.05;
/** A floor for when there are no examples, or they are all alike. */
const MIN_VARIANCE = 0.005 ** 2;

/** How the points of a shape move together: a Gaussian over its 2p coordinates, in face units. */
export class ShapeCovariance {
  private readonly mean: Shape;
  private readonly deviations: ArrayLike<number>;
  private readonly variance: number;
  private readonly poseVariance: number;
  private readonly rows = new Map<number, Float64Array>();

  /** `deviations` holds rows of 2p: observed movements. `poseVariance` lets the whole shape move, turn and scale. */
  constructor(mean: Shape, deviations: Float32Array | Float64Array, poseVariance = 0) {
    this.poseVariance = poseVariance;
    this.mean = mean;
    this.deviations = deviations;
    let squares = 0;
    for (const value of deviations) squares += value * value;
    this.variance = Math.max(MIN_VARIANCE, squares / (deviations.length || 1));
  }

  /**
   * The likeliest shape once it is known where some points belong: x + Σ(·, k) Σ(k, k)⁻¹ (t − x)ₖ.
   * `targets` is missing every other point, and `frame` takes face units to the image. A target that
   * `targetVariance` gives a variance is only approached; the others are met exactly.
   */
  conditionOn(
    shape: Shape,
    targets: Shape,
    frame: Affine,
    targetVariance: (point: number) => number = () => 0,
  ): Shape {
    const known = presentPoints(targets)
      .filter((point) => hasPoint(shape, point))
      .flatMap((point) => [2 * point, 2 * point + 1]);
    const step = new Float64Array(shape.length);
    const linear = { ...frame, x: 0, y: 0 };
    if (known.length > 0) {
      const gaps = transformShape(
        invert(linear),
        targets.map((value, i) => value - shape[i]!),
      );
      const rows = known.map((i) => this.row(i));
      const among = new Matrix(
        rows.map((row, k) => known.map((i) => row[i]! + (i === known[k] ? targetVariance(i >> 1) : 0))),
      );
      const weights = new CholeskyDecomposition(among)
        .solve(Matrix.columnVector(known.map((i) => gaps[i]!)))
        .to1DArray();
      rows.forEach((row, k) => row.forEach((value, i) => (step[i]! += weights[k]! * value)));
    }
    return transformShape(linear, step).map((value, i) =>
      Number.isNaN(targets[i]) || targetVariance(i >> 1) > 0 ? shape[i]! + value : targets[i]!,
    );
  }

  private row(i: number): Float64Array {
    const { mean, deviations, variance, rows } = this;
    if (rows.has(i)) return rows.get(i)!;
    const row = new Float64Array(mean.length);
    const count = deviations.length / mean.length;
    for (let start = 0; start < deviations.length; start += mean.length) {
      for (let j = 0; j < row.length; j++)
        row[j]! += (deviations[start + i]! * deviations[start + j]!) / count;
    }
    for (let j = i % 2; j < row.length; j += 2) {
      const gap = Math.hypot(mean[i]! - mean[j]!, mean[i ^ 1]! - mean[j ^ 1]!);
      row[j]! += SMOOTH_SHARE * variance * Math.exp(-0.5 * (gap / LENGTH_SCALE) ** 2);
    }
    const turned = (j: number): number => (j % 2 ? mean[j - 1]! : -mean[j + 1]!);
    for (let j = 0; j < row.length; j++) {
      row[j]! += this.poseVariance * (Number(i % 2 === j % 2) + mean[i]! * mean[j]! + turned(i) * turned(j));
    }
    row[i]! += INDEPENDENT_SHARE * variance;
    rows.set(i, row);
    return row;
  }
}
