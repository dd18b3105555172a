// Places the points of one scheme from a fit in another, which is called the base. Each point moves with an affine
// combination of the base points around it, so one example is enough and a lid follows the base's lid. A ridge
// regression learns what that misses.
import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { clamp, sum } from '../numbers.ts';
import { invert, transformShape, type Affine } from './affine.ts';
import { farthestPoints } from './farthest-points.ts';
import { averageShape } from './mean-shape.ts';
import { fitSimilarity } from './procrustes.ts';
import { span, type Scheme } from './scheme.ts';
import { isUnnamed, pointMapping } from './schemes.ts';
import { distance, hasPoint, pointAt, type Point, type Shape } from './shape.ts';

const NEAR_POINTS = 8;
/** These are spread over the face, and tell its pose. */
const FAR_POINTS = 20;
/** Lengths are in face units. Base points nearer than this count alike. */
const ANCHOR_RADIUS = 0.04;
/** How strongly the combination is drawn to the point's own place, so that its offset shrinks as the face does. */
const AFFINE_WEIGHT = 0.3;
const RIDGE = 0.3;
/** That two schemes share a point counts for this many examples. */
const SHARED_WEIGHT = 1;
/** A shape is familiar this far beyond the examples' range, and then fades. */
const FAMILIAR = { margin: 0.02, fade: 0.03 };

/** A label, which may miss points, and the base's fit of the same face. */
export interface FitAndLabel {
  fit: Shape;
  label: Shape;
}

export interface RegressedPoint {
  /** The base points that it reads, nearest first. */
  inputs: number[];
  /** The weights of the first inputs in its affine combination. */
  anchor: number[];
  /** For each coordinate of each input: its range among the examples, and its weights in x and in y. */
  features: { low: number; high: number; x: number; y: number }[];
}

export interface PointRegression {
  /** Both are in the base's face units. A point that no example has is missing. */
  baseMean: Shape;
  mean: Shape;
  points: RegressedPoint[];
}

export interface RegressedShape {
  shape: Shape;
  frame: Affine;
  /** For each point, from 0 to 1: how like the examples the fit is around it. A first blink or profile has 0. */
  familiarity: number[];
}

/** For each point, the base's point at the same place, or -1. As many points as the base has need not be the same ones. */
export function sharedPoints(base: Scheme, scheme: Scheme): number[] {
  return (!isUnnamed(scheme) && pointMapping(base, scheme)) || [];
}

/** The points of `shape`, the nearest to `place` first. */
export function nearestPoints(shape: Shape, place: Point): number[] {
  const gaps = span(0, shape.length / 2 - 1).map((point) => distance(pointAt(shape, point), place));
  return span(0, gaps.length - 1).sort((a, b) => gaps[a]! - gaps[b]!);
}

/** Weights that sum to 1, favour the nearest points and nearly reproduce `place`. `shared` counts as lying at it. */
function anchorWeights(baseMean: Shape, near: readonly number[], place: Point, shared: number): number[] {
  const offsets = new Matrix(near.map((k) => [baseMean[2 * k]! - place.x, baseMean[2 * k + 1]! - place.y]));
  const costs = near.map((k, i) =>
    k === shared ? ANCHOR_RADIUS ** 4 : (Math.hypot(...offsets.getRow(i)) ** 2 + ANCHOR_RADIUS ** 2) ** 2,
  );
  const system = offsets.mmul(offsets.transpose()).mul(AFFINE_WEIGHT).add(Matrix.diag(costs));
  const weights = new CholeskyDecomposition(system).solve(Matrix.ones(near.length, 1)).to1DArray();
  return weights.map((weight) => weight / sum(weights));
}

/** How far the anchor has moved from the mean, and how far each input has moved beside it. */
function movesOf(
  { inputs, anchor }: Omit<RegressedPoint, 'features'>,
  moves: Shape,
): Point & { relative: number[] } {
  let [x, y] = [0, 0];
  anchor.forEach((weight, i) => {
    x += weight * moves[2 * inputs[i]!]!;
    y += weight * moves[2 * inputs[i]! + 1]!;
  });
  const relative: number[] = [];
  for (const k of inputs) relative.push(moves[2 * k]! - x, moves[2 * k + 1]! - y);
  return { x, y, relative };
}

/** `reference` is the base's mean shape. `shared` is what `sharedPoints` gives. */
export function learnPointRegression(
  examples: readonly FitAndLabel[],
  reference: Shape,
  shared: readonly number[],
): PointRegression {
  const aligned = examples.map(({ fit, label }) => {
    const toFace = invert(fitSimilarity(reference, fit));
    return { fit: transformShape(toFace, fit), label: transformShape(toFace, label) };
  });
  const baseMean = averageShape(aligned.map(({ fit }) => fit));
  const mean = averageShape(aligned.map(({ label }) => label));
  const moves = aligned.map(({ fit }) => fit.map((value, i) => value - baseMean[i]!));
  const far = farthestPoints(baseMean, FAR_POINTS);
  const points = span(0, mean.length / 2 - 1).map((point): RegressedPoint => {
    const same = shared[point] ?? -1;
    if (!hasPoint(mean, point)) {
      mean.set(same < 0 ? [NaN, NaN] : baseMean.subarray(2 * same, 2 * same + 2), 2 * point);
      return { inputs: [Math.max(0, same)], anchor: [1], features: [] };
    }
    const place = pointAt(mean, point);
    const nearest = nearestPoints(baseMean, place);
    const near = [...new Set(same < 0 ? nearest : [same, ...nearest])].slice(0, NEAR_POINTS);
    const own = {
      inputs: [...new Set([...near, ...far])],
      anchor: anchorWeights(baseMean, near, place, same),
    };
    const rows = aligned.flatMap(({ label }, i) => {
      if (!hasPoint(label, point)) return [];
      const { x, y, relative } = movesOf(own, moves[i]!);
      return { relative, place: [label[2 * point]! - x, label[2 * point + 1]! - y] };
    });
    const places = new Matrix(rows.map((row) => row.place));
    const centre = places.mean('column');
    const trust = same < 0 ? 1 : rows.length / (rows.length + SHARED_WEIGHT);
    centre.forEach((value, axis) => {
      mean[2 * point + axis] = trust * value + (1 - trust) * (baseMean[2 * same + axis] ?? 0);
    });
    const inputs = new Matrix(rows.map(({ relative }) => relative));
    const transposed = inputs.transpose();
    const weights = new CholeskyDecomposition(
      transposed.mmul(inputs).add(Matrix.eye(inputs.columns, inputs.columns, RIDGE)),
    ).solve(transposed.mmul(places.subRowVector(centre)));
    const features = span(0, inputs.columns - 1).map((i) => ({
      low: inputs.minColumn(i) - FAMILIAR.margin,
      high: inputs.maxColumn(i) + FAMILIAR.margin,
      x: weights.get(i, 0),
      y: weights.get(i, 1),
    }));
    return { ...own, features };
  });
  return { baseMean, mean, points };
}

export function regressPoints({ baseMean, mean, points }: PointRegression, fit: Shape): RegressedShape {
  const frame = fitSimilarity(baseMean, fit);
  const moves = transformShape(invert(frame), fit).map((value, i) => value - baseMean[i]!);
  const shape = mean.slice();
  const familiarity = points.map((own, point) => {
    const { x, y, relative } = movesOf(own, moves);
    let [stepX, stepY, excess] = [0, 0, 0];
    own.features.forEach((feature, i) => {
      const known = clamp(relative[i]!, feature.low, feature.high);
      if (i < 2 * own.anchor.length) excess += (relative[i]! - known) ** 2;
      stepX += feature.x * known;
      stepY += feature.y * known;
    });
    shape[2 * point]! += x + stepX;
    shape[2 * point + 1]! += y + stepY;
    return Math.exp(-excess / FAMILIAR.fade ** 2);
  });
  return { shape: transformShape(frame, shape, shape), frame, familiarity };
}
