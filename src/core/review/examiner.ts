import { dot } from '../linalg/dot.ts';
import { pointErrors } from '../metrics/face-error.ts';
import { pointTitle } from '../shapes/point-names.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { presentPoints, selectPoints, type Point, type Shape } from '../shapes/shape.ts';
import { SUSPECT_SCORE, type Finding } from './finding.ts';
import type { Habit } from './habit.ts';
import type { Precision, Shift } from './precision.ts';
import { FACE_CONFIDENCE, type Sighting } from './second-opinion.ts';
import { commonSwaps, exchangeOf, type Swap } from './swaps.ts';

/** Faces differ in how closely they are labelled and fitted. The dataset's noise weighs as this many coordinates. */
const STEADINESS = 60;
/** In face units. A fault scores at most its size over this, so that a certain but tiny one does not come first. */
const TOLERANCE = 0.015;
/** What each number that a repair is free to choose must add to twice the log likelihood. */
const FREEDOM_COST = 4;
const MOST_STRAYS = 3;
/** A label this far from the face, in face units, is not merely shifted. */
const ELSEWHERE = 0.6;
/** Noise, as a multiple of the usual, that is left after the best repair: from here it adds to the score... */
const ROUGH = 1.5;
const ROUGHNESS_SCORE = 4;
/** ...and from here the label is of another face, unless that repair took all but this share away. */
const MISFIT = 2.2;
const MOSTLY_REPAIRED = 0.25;
/** A swap is worth testing if it leaves less than this share of its points' squared gaps. */
const NEARER = 0.5;

/** A fault, and what putting it right would do. */
interface Repair {
  finding: Omit<Finding, 'score'>;
  /** The squared Mahalanobis distance that it leaves. */
  left: number;
  /** The length of all the points' moves together. */
  moved: number;
  /** How many shifts it was free to choose. */
  shifts: number;
  /** Of strays: the gaps that are left when they are put back. */
  rest?: Shape;
}

/** A finding, with the label as it would be without the fault, in the sighting's units. */
export type Examined = Finding & { right?: Shape };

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

/** Tests one label against a habit: a likelihood ratio for each kind of fault, under heavy-tailed noise. */
export class Examiner {
  private readonly scheme: Scheme;
  private readonly habit: Habit;
  private readonly precision: Precision;
  private readonly swaps: Swap[];
  private readonly usualError: number;

  /** `usualError` is what the model expects of its fits on this dataset. */
  constructor(scheme: Scheme, habit: Habit, precision: Precision, usualError: number) {
    this.scheme = scheme;
    this.habit = habit;
    this.precision = precision;
    this.swaps = commonSwaps(scheme, habit.usual);
    this.usualError = usualError;
  }

  /** Undefined if the habit knows none of the label's points. */
  examine({ label, fit, confidence, error }: Sighting): Examined | undefined {
    const expected = this.habit.expected(fit);
    const gaps = minus(label, expected);
    const present = presentPoints(gaps);
    if (present.length === 0) return undefined;
    const weight = STEADINESS + 2 * present.length;
    const noise = (left: number): number => (STEADINESS + left) / weight;
    const total = this.squaredDistance(gaps);
    const strays = this.strays(gaps, total, noise);
    const swaps = [...this.swaps, exchangeOf(this.scheme, strays[0]!.finding.points[0]!, label, expected)];
    const repairs = [
      ...strays,
      ...this.offsets(gaps, total),
      ...swaps.flatMap((swap) => this.swapped(swap, label, expected) ?? []),
    ];
    // A poor fit looks like an offset or another face, but never like one stray point.
    const doubt = Math.max(1, error / this.usualError);
    const scoreOf = ({ finding, left, moved, shifts }: Repair): number => {
      const deviations = Math.sqrt(Math.max(0, total - left) / noise(left));
      const uncertainty = (finding.fault === 'offset' ? doubt : 1) / deviations;
      return 1 / Math.hypot(uncertainty, TOLERANCE / moved) / Math.sqrt(Math.max(1, shifts));
    };
    const cost = ({ left, shifts }: Repair): number =>
      weight * Math.log(noise(left)) + 2 * FREEDOM_COST * shifts;
    const best = repairs.reduce((a, b) => (cost(b) < cost(a) ? b : a));
    const roughness = ROUGHNESS_SCORE * Math.max(0, Math.log(noise(best.left) / doubt ** 2 / ROUGH));
    const score = roughness + Math.max(...repairs.map(scoreOf));
    const repaired =
      noise(best.left) <= MISFIT || (best.finding.fault !== 'offset' && best.left < MOSTLY_REPAIRED * total);
    if (confidence < FACE_CONFIDENCE && !(repaired && score >= SUSPECT_SCORE)) {
      const reason = 'The model sees no face here, so it cannot check the label.';
      return { score: SUSPECT_SCORE, fault: 'no-face', points: [], reason };
    }
    if (repaired)
      return { score, ...best.finding, right: expected.map((value, i) => value + (best.rest?.[i] ?? 0)) };
    const { mean } = pointErrors(label, expected, present);
    const reason = `The label does not fit this face: on average it is off by ${amount(mean)}.`;
    return { score, fault: 'wrong-face', points: [], reason, right: expected };
  }

  private squaredDistance(gaps: Shape): number {
    return dot(
      this.precision.pull(gaps),
      gaps.map((gap) => gap || 0),
    );
  }

  /** The worst point alone, then with the next worst, while those are suspect in their own right. */
  private strays(gaps: Shape, total: number, noise: (left: number) => number): Repair[] {
    const repairs: Repair[] = [];
    const rest = gaps.slice();
    const points: number[] = [];
    let singles = presentPoints(gaps).map((point) => [point]);
    for (let left = total, moved = 0; points.length < MOST_STRAYS && singles.length > 0;) {
      const worst = this.precision.shifts(rest, singles).reduce((a, b) => (b.gain > a.gain ? b : a));
      left -= worst.gain;
      if (points.length > 0 && worst.gain < SUSPECT_SCORE ** 2 * noise(left)) break;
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
        left,
        moved,
        shifts: points.length,
        rest: rest.slice(),
      });
    }
    return repairs;
  }

  /** Of the whole label, and of each part. */
  private offsets(gaps: Shape, total: number): Repair[] {
    const present = new Set(presentPoints(gaps));
    const parts = this.scheme.parts
      .map(({ name, points }) => ({ name, points: points.filter((point) => present.has(point)) }))
      .filter(({ points }) => points.length > 1);
    const findingOf = ({ by }: Shift, part: (typeof parts)[number] | undefined): Repair['finding'] => {
      if (part)
        return { fault: 'offset', points: part.points, reason: `Shifted ${part.name}: ${tooFar(by)}.` };
      return Math.hypot(by.x, by.y) > ELSEWHERE
        ? { fault: 'wrong-face', points: [], reason: `The label is not on the face: it is ${tooFar(by)}.` }
        : { fault: 'offset', points: [], reason: `The whole label is ${tooFar(by)}.` };
    };
    return this.precision
      .shifts(gaps, [[...present], ...parts.map(({ points }) => points)])
      .map((shift, i) => ({
        finding: findingOf(shift, parts[i - 1]),
        left: total - shift.gain,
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
    if (!(squaredGaps(sources) < NEARER * squaredGaps(points))) return undefined;
    const order = span(0, this.scheme.pointCount - 1);
    points.forEach((point, i) => (order[point] = sources[i]!));
    const repaired = selectPoints(label, order);
    const gaps = minus(repaired, expected);
    // Losing a point would pass for a better fit.
    if (presentPoints(gaps).length < presentPoints(minus(label, expected)).length) return undefined;
    return {
      finding: {
        fault: 'swapped',
        points: whole ? [] : [...points],
        reason,
        order: new Set(order).size === order.length ? order : undefined,
      },
      left: this.squaredDistance(gaps),
      moved: Math.hypot(...minus(repaired, label).filter(Number.isFinite)),
      shifts: 0,
    };
  }
}
