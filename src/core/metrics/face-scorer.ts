import { InputError } from '../errors.ts';
import type { Landmarks } from '../records/frame.ts';
import { normalisingLength } from '../shapes/normalising-length.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { converterTo, pointMapping, schemeById } from '../shapes/schemes.ts';
import { hasPoint, type Shape } from '../shapes/shape.ts';
import type { ErrorMetric, PointGroup } from './error-metrics.ts';
import { CANONICAL_LENGTH, normaliserOf, pointErrors } from './face-error.ts';
import { matchByOverlap } from './matching.ts';

/** Infinity if the face was not found; NaN for a group that the label has no point of. */
export type FaceScore = Record<ErrorMetric, number>;

/** In pixels. Points this close are one point that was copied, perhaps through a file, and not placed twice. */
const COPY_DISTANCE = 1e-3;

function isCopied(label: Shape, fit: Shape | undefined, point: number): boolean {
  return (
    fit !== undefined &&
    Math.abs(label[2 * point]! - fit[2 * point]!) < COPY_DISTANCE &&
    Math.abs(label[2 * point + 1]! - fit[2 * point + 1]!) < COPY_DISTANCE
  );
}

/** Whether half or more of a label's `points` are a model's own prediction, on which that model has no error. */
export function isFromPrediction(label: Shape, fit: Shape | undefined, points: readonly number[]): boolean {
  return 2 * points.filter((point) => isCopied(label, fit, point)).length >= Math.max(1, points.length);
}

/** One label and what each run made of it, all in the scorer's scheme. */
export interface ScoredFace {
  label: Shape;
  /** What its errors are divided by. */
  length: number;
  /** Those that the label and every fit of it have. */
  points: number[];
  fits: (Shape | undefined)[];
  /** Points that `movedOnly` left out. */
  unmoved: number;
  scores: FaceScore[];
}

/** Scores several runs on the same faces and the same points. */
export class FaceScorer {
  /** The first run's. */
  readonly scheme: Scheme;
  private readonly movedOnly: boolean;
  private readonly convert: ReturnType<typeof converterTo>;
  private readonly groups: Record<PointGroup, number[]>;

  /** Takes each run's scheme. `movedOnly` leaves out the copied points, which may be all of a face's. */
  constructor(schemeIds: readonly string[], movedOnly = false) {
    this.movedOnly = movedOnly;
    const schemes = schemeIds.map(schemeById);
    const scheme = (this.scheme = schemes[0]!);
    const mappings = schemes.map((other) => pointMapping(other, scheme) ?? []);
    const shared = (points: readonly number[] = []): number[] =>
      points.filter((point) => mappings.every((mapping) => (mapping[point] ?? -1) >= 0));
    this.groups = {
      all: shared(span(0, scheme.pointCount - 1)),
      eyeCorners: shared(scheme.eyeCorners),
      mouthCorners: shared(scheme.mouthCorners),
    };
    if (this.groups.all.length === 0) {
      throw new InputError(`The schemes ${[...new Set(schemeIds)].join(' and ')} have no points in common.`);
    }
    this.convert = converterTo(scheme);
  }

  /** Whether they have points in this scheme. */
  accepts({ scheme }: Landmarks): boolean {
    return scheme === this.scheme.id || pointMapping(schemeById(scheme), this.scheme) !== undefined;
  }

  /** One frame: its labels, and what each run found. Labels that cannot be scored are left out. */
  score(labels: readonly Landmarks[], runs: readonly (readonly Landmarks[])[]): ScoredFace[] {
    const usable = labels
      .map((label) => this.inScheme(label))
      .filter((label) => normalisingLength(label, this.scheme) > 0);
    const matched = runs.map((found) => {
      const fits = found.map((fit) => this.inScheme(fit));
      return matchByOverlap(usable, fits).map((fit) => fits[fit]);
    });
    return usable
      .map((label, i) =>
        this.scoreFace(
          label,
          matched.map((fits) => fits[i]),
        ),
      )
      .filter(({ points, unmoved }) => points.length + unmoved > 0);
  }

  private inScheme({ points, scheme }: Landmarks): Shape {
    const converted = scheme === this.scheme.id ? points : this.convert(points, scheme);
    if (converted) return converted;
    throw new InputError(
      `Wrong point count: the labels have ${points.length / 2} points (${scheme}), which do not map to ` +
        `the model's ${this.scheme.pointCount} (${this.scheme.id}).`,
    );
  }

  private scoreFace(label: Shape, fits: (Shape | undefined)[]): ScoredFace {
    const length = normalisingLength(label, this.scheme);
    const inAll = (point: number): boolean =>
      hasPoint(label, point) && fits.every((fit) => !fit || hasPoint(fit, point));
    const shared = this.groups.all.filter(inAll);
    const counts = (point: number): boolean =>
      !this.movedOnly || !fits.some((fit) => isCopied(label, fit, point));
    const points = shared.filter(counts);
    const scoredIn = (group: PointGroup): number[] => this.groups[group].filter(inAll).filter(counts);
    const [eyes, mouth] = [scoredIn('eyeCorners'), scoredIn('mouthCorners')];
    const pixels = CANONICAL_LENGTH[normaliserOf(this.scheme)];
    const scores = fits.map((fit): FaceScore => {
      const penalty = fit ? 0 : Infinity;
      const whole = pointErrors(label, fit ?? label, points);
      const rmse = ({ rootMeanSquare }: typeof whole): number => penalty + (rootMeanSquare / length) * pixels;
      return {
        nme: penalty + whole.mean / length,
        all: rmse(whole),
        eyeCorners: rmse(pointErrors(label, fit ?? label, eyes)),
        mouthCorners: rmse(pointErrors(label, fit ?? label, mouth)),
      };
    });
    return { label, length, points, fits, unmoved: shared.length - points.length, scores };
  }
}
