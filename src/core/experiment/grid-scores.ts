import { ErrorDistribution, type CedCurve } from '../metrics/error-distribution.ts';
import { pointGroups, type PointGroup } from '../metrics/error-metrics.ts';
import { CANONICAL_LENGTH, normaliserOf, pointErrors } from '../metrics/face-error.ts';
import { FAILURE_NME } from '../metrics/scores.ts';
import { normalisingLength } from '../shapes/normalising-length.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { hasPoint, type Shape } from '../shapes/shape.ts';
import { REPEATS } from './sampling.ts';

/** Where the curves end, in normalising lengths. */
const CURVE_END = 0.125;
/** The most that one fit's error counts for, in normalising lengths. A diverging OPIUM reaches infinity. */
export const MAX_ERROR = 10;

/** For each group: the points that a label has of it, and each cell's RMSE, Infinity if the face was not found. */
export type FrameErrors = Record<PointGroup, { points: number[]; cells: number[] }>;

export interface GroupResult {
  group: PointGroup;
  points: number;
  /** The mean RMSE in canonical pixels: a row for each τ, a column for each J. */
  rmse: number[][];
  /** The same after adapting on somebody else's images, if that was tried. */
  control?: number[][];
  /** For each τ, at J = 1. */
  curves: CedCurve[];
}

/**
 * Means and curves for each cell. Unlike `ScoreAccumulator`, it never matches a fit to its label again: a cell that
 * wanders off the face keeps that error in its mean.
 */
export class GridScores {
  /** How many fits reached `MAX_ERROR`, over all cells. */
  lostFits = 0;
  private readonly scheme: Scheme;
  private readonly counts: number;
  private readonly rows: number;
  private readonly length: number;
  private readonly groups: { group: PointGroup; seen: Set<number>; distributions: ErrorDistribution[] }[];

  /** A row for each of `counts` values of τ, then with `control` another for each but 0. */
  constructor(scheme: Scheme, counts: number, control = false) {
    const rows = control ? 2 * counts - 1 : counts;
    const length = CANONICAL_LENGTH[normaliserOf(scheme)];
    const distribution = (): ErrorDistribution =>
      new ErrorDistribution(CURVE_END * length, FAILURE_NME * length);
    this.scheme = scheme;
    this.counts = counts;
    this.rows = rows;
    this.length = length;
    this.groups = pointGroups.map((group) => ({
      group,
      seen: new Set(),
      distributions: Array.from({ length: rows * REPEATS.length }, distribution),
    }));
  }

  /** `fits` come row by row. */
  errorsOf(label: Shape, fits: readonly Shape[] | undefined): FrameErrors {
    const { scheme } = this;
    const unit = this.length / normalisingLength(label, scheme);
    const lost = MAX_ERROR * this.length;
    const rmse = (fit: Shape, points: number[]): number =>
      fit.every(Number.isFinite)
        ? Math.min(lost, unit * pointErrors(label, fit, points).rootMeanSquare)
        : lost;
    const errors = (group: readonly number[] = []): FrameErrors[PointGroup] => {
      const points = group.filter((point) => hasPoint(label, point));
      const cells = Array.from({ length: this.rows * REPEATS.length }, (_, cell) =>
        fits ? rmse(fits[cell]!, points) : Infinity,
      );
      return { points, cells };
    };
    return {
      all: errors(span(0, scheme.pointCount - 1)),
      eyeCorners: errors(scheme.eyeCorners),
      mouthCorners: errors(scheme.mouthCorners),
    };
  }

  add(errors: FrameErrors): void {
    this.lostFits += errors.all.cells.filter((error) => error === MAX_ERROR * this.length).length;
    for (const { group, seen, distributions } of this.groups) {
      const { points, cells } = errors[group];
      for (const point of points) seen.add(point);
      if (points.length > 0) cells.forEach((error, cell) => distributions[cell]!.add(error));
    }
  }

  /** A group that no face was scored on is left out. */
  results(): GroupResult[] {
    return this.groups
      .filter(({ distributions }) => distributions[0]!.found > 0)
      .map(({ group, seen, distributions }) => {
        const rows = span(0, this.rows - 1).map((row) =>
          distributions.slice(row * REPEATS.length, (row + 1) * REPEATS.length),
        );
        const means = rows.map((row) => row.map(({ mean }) => mean!));
        return {
          group,
          points: seen.size,
          rmse: means.slice(0, this.counts),
          ...(this.rows > this.counts && { control: [means[0]!, ...means.slice(this.counts)] }),
          curves: rows.slice(0, this.counts).map(([first]) => first!.curve),
        };
      });
  }
}
