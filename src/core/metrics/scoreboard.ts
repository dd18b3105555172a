import { InputError } from '../errors.ts';
import type { Landmarks } from '../records/frame.ts';
import { span, type Scheme } from '../shapes/scheme.ts';
import { converterTo, pointMapping, schemeById } from '../shapes/schemes.ts';
import { presentPoints, type Shape } from '../shapes/shape.ts';
import { ErrorTally, type Curve } from './error-tally.ts';
import {
  CANONICAL_LENGTH,
  normaliserOf,
  normalisingLength,
  pointErrors,
  type Normaliser,
} from './face-error.ts';
import { matchByOverlap } from './matching.ts';

/** The NME above which a fit has failed, and where the AUC ends. */
export const FAILURE_NME = 0.08;
const CURVE_NME = 0.1;

export const pointGroups = ['all', 'eyeCorners', 'mouthCorners'] as const;
export type PointGroup = (typeof pointGroups)[number];

export interface GroupScores {
  /** The mean of the faces' RMSEs, in canonical pixels; null if no face has one. */
  rmse: number | null;
  /** Faces not in that mean: not found, or labelled without any point of the group. */
  leftOut: number;
  ced: Curve;
}

/** NME, AUC and the failure rate are fractions. */
export interface Scores {
  faces: number;
  /** Faces that no fit overlapped: failures in every curve and rate, and left out of every mean. */
  notFound: number;
  /** Labels not among `faces`, because they lack the points that errors are normalised by. */
  unscored: number;
  /** How many points were compared: those that the labels and every run share. */
  points: number;
  normaliser: Normaliser;
  rmseUnit: string;
  nme: number | null;
  auc: number;
  failureRate: number;
  failureThreshold: number;
  ced: Curve;
  groups: Record<PointGroup, GroupScores>;
}

/** Infinity if the face was not found; NaN for a group that the label has no point of. */
export interface FaceScore extends Record<PointGroup, number> {
  nme: number;
}

/** Scores several runs on the same faces and the same points. */
export class Scoreboard {
  private readonly scheme: Scheme;
  private readonly convert: ReturnType<typeof converterTo>;
  private readonly groups: Record<PointGroup, number[]>;
  private readonly tallies: Record<keyof FaceScore, ErrorTally>[];
  private readonly compared = new Set<number>();
  private unscored = 0;

  /** Takes each run's scheme. */
  constructor(schemeIds: readonly string[]) {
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
    const length = CANONICAL_LENGTH[normaliserOf(scheme)];
    const tally = (unit: number): ErrorTally => new ErrorTally(CURVE_NME * unit, FAILURE_NME * unit);
    this.tallies = schemes.map(() => ({
      nme: tally(1),
      all: tally(length),
      eyeCorners: tally(length),
      mouthCorners: tally(length),
    }));
  }

  /** Adds one frame: its labels, and what each run found in it. Returns each run's score of each label. */
  add(labels: readonly Landmarks[], runs: readonly (readonly Landmarks[])[]): FaceScore[][] {
    const usable = labels
      .map((label) => this.inScheme(label))
      .filter((label) => normalisingLength(label, this.scheme) > 0);
    this.unscored += labels.length - usable.length;
    for (const label of usable) for (const point of presentPoints(label)) this.compared.add(point);
    return runs.map((found, run) => {
      const fits = found.map((fit) => this.inScheme(fit));
      const scores = matchByOverlap(usable, fits).map((fit, i) => this.score(usable[i]!, fits[fit]));
      for (const score of scores) {
        for (const name of ['nme', ...pointGroups] as const) {
          if (!Number.isNaN(score[name])) this.tallies[run]![name].add(score[name]);
        }
      }
      return scores;
    });
  }

  /** One for each run. */
  results(): Scores[] {
    const normaliser = normaliserOf(this.scheme);
    const length = CANONICAL_LENGTH[normaliser];
    return this.tallies.map(({ nme, ...groups }) => {
      const group = (name: PointGroup): GroupScores => {
        const { mean, found, curve } = groups[name];
        return { rmse: mean, leftOut: nme.faces - found, ced: curve };
      };
      return {
        faces: nme.faces,
        notFound: nme.faces - nme.found,
        unscored: this.unscored,
        points: this.groups.all.filter((point) => this.compared.has(point)).length,
        normaliser,
        rmseUnit: `canonical px (${normaliser}: ${length} px)`,
        nme: nme.mean,
        auc: nme.auc,
        failureRate: nme.failureRate,
        failureThreshold: FAILURE_NME,
        ced: nme.curve,
        groups: { all: group('all'), eyeCorners: group('eyeCorners'), mouthCorners: group('mouthCorners') },
      };
    });
  }

  private inScheme({ points, scheme }: Landmarks): Shape {
    const converted = this.convert(points, scheme);
    if (converted) return converted;
    throw new InputError(
      `Wrong point count: the labels have ${points.length / 2} points (${scheme}), which do not map to ` +
        `the model's ${this.scheme.pointCount} (${this.scheme.id}).`,
    );
  }

  private score(label: Shape, fit: Shape | undefined): FaceScore {
    const length = normalisingLength(label, this.scheme);
    const penalty = fit ? 0 : Infinity;
    const errors = (name: PointGroup): ReturnType<typeof pointErrors> =>
      pointErrors(label, fit ?? label, this.groups[name]);
    const rmse = (name: PointGroup): number =>
      penalty + (errors(name).rootMeanSquare / length) * CANONICAL_LENGTH[normaliserOf(this.scheme)];
    return {
      nme: penalty + errors('all').mean / length,
      all: rmse('all'),
      eyeCorners: rmse('eyeCorners'),
      mouthCorners: rmse('mouthCorners'),
    };
  }
}
