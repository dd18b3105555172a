import { dot } from '../linalg/dot.ts';
import { pointErrors } from '../metrics/face-error.ts';
import { pointTitle } from '../shapes/point-names.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { presentPoints, selectPoints, type Point, type Shape } from '../shapes/shape.ts';
import type { AnnotationBias } from './annotation-bias.ts';
import { SUSPECT_SCORE, type Finding } from './finding.ts';
import type { PrecisionMatrix, Shift } from './precision-matrix.ts';
import { FACE_CONFIDENCE, type ReferenceFit } from './reference-fit.ts';
import { commonSwaps, exchangeOf, type Swap } from './swaps.ts';

/**
 * The degrees of freedom of the Student-t noise, which lets some faces be labelled and fitted less closely than
 * others.
 */
const NOISE_DEGREES_OF_FREEDOM = 60;
/** In face units. A fault scores at most its size over this, so that a certain but tiny one does not come first. */
const TOLERANCE = 0.015;
/** The penalty on twice the log likelihood for each free parameter of a repair, as in an information criterion. */
const PARAMETER_PENALTY = 4;
const MAX_STRAYS = 3;
/** A label this far from the face, in face units, is not merely shifted. */
const MAX_SHIFT = 0.6;
/** The noise that remains after the best repair, as a multiple of the usual variance, adds to the score above this. */
const HIGH_NOISE = 1.5;
const NOISE_SCORE = 4;
/**
 * Above this noise the label is of another face, unless the repair left less than `MOSTLY_REPAIRED` of the distance.
 */
const WRONG_FACE_NOISE = 2.2;
const MOSTLY_REPAIRED = 0.25;
/** A swap is tested only if it leaves less than this share of its points' squared residuals. */
const SWAP_IMPROVEMENT = 0.5;

/** A hypothesis of what is wrong, and the effect of correcting it. */
interface Repair {
  finding: Omit<Finding, 'score'>;
  /** The squared Mahalanobis distance that it leaves. */
  remaining: number;
  /** The length of all the points' moves together. */
  moved: number;
  /** How many shifts it was free to choose. */
  shifts: number;
  /** For strays: the residuals that remain once they are moved back. */
  rest?: Shape;
}

/** A finding, with the label as it would be without the fault, in the reference fit's face units. */
export type FaultTestResult = Finding & { repaired?: Shape };

function amount(length: number): string {
  return `${Math.round(100 * length)} % of the eye distance`;
}

function tooFar({ x, y }: Point): string {
  const vertical = Math.abs(y) > Math.abs(x) / 2 && (y < 0 ? 'up' : 'down');
  const horizontal = Math.abs(x) > Math.abs(y) / 2 && (x < 0 ? 'left' : 'right');
  return `too far ${[vertical, horizontal].filter(Boolean).join(' and ')}, by ${amount(Math.hypot(x, y))}`;
}

function minus(a: Shape, b: Shape): Shape {
  return a.map((value, i) => value - b[i]!);
}

/** Tests a label with a likelihood ratio for each kind of fault, under heavy-tailed noise around the expected label. */
export class LabelFaultTest {
  private readonly scheme: Scheme;
  private readonly bias: AnnotationBias;
  private readonly precision: PrecisionMatrix;
  private readonly swaps: Swap[];
  private readonly medianError: number;

  /** `medianError` is the median NME that the model expects of its fits on this dataset. */
  constructor(scheme: Scheme, bias: AnnotationBias, precision: PrecisionMatrix, medianError: number) {
    this.scheme = scheme;
    this.bias = bias;
    this.precision = precision;
    this.swaps = commonSwaps(scheme, bias.typicalLabel);
    this.medianError = medianError;
  }

  /** Returns undefined if the bias is known for none of the label's points. */
  test({ label, fit, confidence, error }: ReferenceFit): FaultTestResult | undefined {
    const expected = this.bias.expected(fit);
    const residuals = minus(label, expected);
    const present = presentPoints(residuals);
    if (present.length === 0) return undefined;
    const weight = NOISE_DEGREES_OF_FREEDOM + 2 * present.length;
    const noise = (remaining: number): number => (NOISE_DEGREES_OF_FREEDOM + remaining) / weight;
    const total = this.squaredDistance(residuals);
    const strays = this.strays(residuals, total, noise);
    const swaps = [...this.swaps, exchangeOf(this.scheme, strays[0]!.finding.points[0]!, label, expected)];
    const repairs = [
      ...strays,
      ...this.offsets(residuals, total),
      ...swaps.flatMap((swap) => this.swapped(swap, label, expected) ?? []),
    ];
    // A poor fit looks like an offset or another face, but never like one stray point.
    const errorRatio = Math.max(1, error / this.medianError);
    const scoreOf = ({ finding, remaining, moved, shifts }: Repair): number => {
      const deviations = Math.sqrt(Math.max(0, total - remaining) / noise(remaining));
      const uncertainty = (finding.fault === 'offset' ? errorRatio : 1) / deviations;
      return 1 / Math.hypot(uncertainty, TOLERANCE / moved) / Math.sqrt(Math.max(1, shifts));
    };
    const cost = ({ remaining, shifts }: Repair): number =>
      weight * Math.log(noise(remaining)) + 2 * PARAMETER_PENALTY * shifts;
    const best = repairs.reduce((a, b) => (cost(b) < cost(a) ? b : a));
    const noiseScore =
      NOISE_SCORE * Math.max(0, Math.log(noise(best.remaining) / errorRatio ** 2 / HIGH_NOISE));
    const score = noiseScore + Math.max(...repairs.map(scoreOf));
    const isRepaired =
      noise(best.remaining) <= WRONG_FACE_NOISE ||
      (best.finding.fault !== 'offset' && best.remaining < MOSTLY_REPAIRED * total);
    if (confidence < FACE_CONFIDENCE && !(isRepaired && score >= SUSPECT_SCORE)) {
      const reason = 'The model sees no face here, so it cannot check the label.';
      return { score: SUSPECT_SCORE, fault: 'no-face', points: [], reason };
    }
    if (isRepaired)
      return { score, ...best.finding, repaired: expected.map((value, i) => value + (best.rest?.[i] ?? 0)) };
    const { mean } = pointErrors(label, expected, present);
    const reason = `The label does not fit this face: on average it is off by ${amount(mean)}.`;
    return { score, fault: 'wrong-face', points: [], reason, repaired: expected };
  }

  private squaredDistance(residuals: Shape): number {
    return dot(
      this.precision.times(residuals),
      residuals.map((gap) => gap || 0),
    );
  }

  /** Repairs the worst point, and then adds the next worst for as long as that is suspect by itself. */
  private strays(residuals: Shape, total: number, noise: (remaining: number) => number): Repair[] {
    const repairs: Repair[] = [];
    const rest = residuals.slice();
    const points: number[] = [];
    let singles = presentPoints(residuals).map((point) => [point]);
    for (let remaining = total, moved = 0; points.length < MAX_STRAYS && singles.length > 0;) {
      const worst = this.precision.shifts(rest, singles).reduce((a, b) => (b.gain > a.gain ? b : a));
      remaining -= worst.gain;
      if (points.length > 0 && worst.gain < SUSPECT_SCORE ** 2 * noise(remaining)) break;
      const point = worst.points[0]!;
      points.push(point);
      singles = singles.filter((single) => single !== worst.points);
      rest[2 * point]! -= worst.by.x;
      rest[2 * point + 1]! -= worst.by.y;
      moved = Math.hypot(moved, worst.by.x, worst.by.y);
      const titles = points.map((one) => pointTitle(this.scheme, one)).join(', ');
      const reason =
        points.length === 1 ? `Stray point: ${titles} is ${tooFar(worst.by)}.` : `Stray points: ${titles}.`;
      repairs.push({
        finding: { fault: 'stray', points: [...points], reason },
        remaining,
        moved,
        shifts: points.length,
        rest: rest.slice(),
      });
    }
    return repairs;
  }

  /** Tries a shift of the whole label, and of each part. */
  private offsets(residuals: Shape, total: number): Repair[] {
    const present = new Set(presentPoints(residuals));
    const parts = this.scheme.parts
      .map(({ name, points }) => ({ name, points: points.filter((point) => present.has(point)) }))
      .filter(({ points }) => points.length > 1);
    const findingOf = ({ by }: Shift, part: (typeof parts)[number] | undefined): Repair['finding'] => {
      if (part)
        return { fault: 'offset', points: part.points, reason: `Shifted ${part.name}: ${tooFar(by)}.` };
      return Math.hypot(by.x, by.y) > MAX_SHIFT
        ? { fault: 'wrong-face', points: [], reason: `The label is not on the face: it is ${tooFar(by)}.` }
        : { fault: 'offset', points: [], reason: `The whole label is ${tooFar(by)}.` };
    };
    return this.precision
      .shifts(residuals, [[...present], ...parts.map(({ points }) => points)])
      .map((shift, i) => ({
        finding: findingOf(shift, parts[i - 1]),
        remaining: total - shift.gain,
        moved: Math.hypot(shift.by.x, shift.by.y) * Math.sqrt(shift.points.length),
        shifts: 1,
      }));
  }

  private swapped(
    { points, sources, whole, reason }: Swap,
    label: Shape,
    expected: Shape,
  ): Repair | undefined {
    const squaredGaps = (from: readonly number[]): number =>
      points.reduce((sum, point, i) => {
        const x = label[2 * from[i]!]! - expected[2 * point]!;
        const y = label[2 * from[i]! + 1]! - expected[2 * point + 1]!;
        return sum + (x * x + y * y || 0);
      }, 0);
    if (!(squaredGaps(sources) < SWAP_IMPROVEMENT * squaredGaps(points))) return undefined;
    const order = span(0, this.scheme.pointCount - 1);
    points.forEach((point, i) => (order[point] = sources[i]!));
    const isRepaired = selectPoints(label, order);
    const residuals = minus(isRepaired, expected);
    // Losing a point would pass for a better fit.
    if (presentPoints(residuals).length < presentPoints(minus(label, expected)).length) return undefined;
    return {
      finding: {
        fault: 'swapped',
        points: whole ? [] : [...points],
        reason,
        order: new Set(order).size === order.length ? order : undefined,
      },
      remaining: this.squaredDistance(residuals),
      moved: Math.hypot(...minus(isRepaired, label).filter(Number.isFinite)),
      shifts: 0,
    };
  }
}
