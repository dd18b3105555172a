import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { invert, transformShape } from './affine.ts';
import { alignedTo } from './mean-shape.ts';
import { fitSimilarity } from './procrustes.ts';
import { presentPoints, type Shape } from './shape.ts';

const MODES = 24;
const MODEL_SHAPES = 1000;
const ITERATIONS = 3;
/** The variance of what the modes cannot explain, in face units. */
const NOISE = 0.01 ** 2;

/** Each row of `modes` is a principal component, scaled by its deviation. */
interface ShapeModel {
  mean: Shape;
  modes: number[][];
}

function shapeModelOf(shapes: readonly Shape[], mean: Shape): ShapeModel {
  const deviations = new Matrix(shapes.map((shape) => alignedTo(mean, shape).map((v, i) => v - mean[i]!)));
  const covariance = deviations.transpose().mmul(deviations).div(shapes.length);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(covariance, {
    assumeSymmetric: true,
  });
  const modes = realEigenvalues
    .map((variance, i) =>
      eigenvectorMatrix.getColumn(i).map((value) => value * Math.sqrt(Math.max(0, variance))),
    )
    .slice(-MODES);
  // These modes allow translation, rotation and scaling, since aligning on part of a face is biased.
  const pose = [
    (i: number) => 1 - (i % 2),
    (i: number) => i % 2,
    (i: number) => mean[i]!,
    (i: number) => mean[i ^ 1]! * (i % 2 ? 1 : -1),
  ];
  return { mean, modes: [...modes, ...pose.map((mode) => Array.from(mean, (_, i) => 0.2 * mode(i)))] };
}

/** Gives the missing points their most probable positions, given the others. */
function impute(shape: Shape, { mean, modes }: ShapeModel): Shape {
  if (!shape.some(Number.isNaN)) return shape;
  const frame = fitSimilarity(mean, shape);
  const aligned = transformShape(invert(frame), shape);
  const known = presentPoints(shape).flatMap((point) => [2 * point, 2 * point + 1]);
  const observedModes = new Matrix(modes.map((mode) => known.map((i) => mode[i]!)));
  const normal = observedModes
    .mmul(observedModes.transpose())
    .add(Matrix.eye(modes.length, modes.length, NOISE));
  const projections = observedModes.mmul(Matrix.columnVector(known.map((i) => aligned[i]! - mean[i]!)));
  const weights = new CholeskyDecomposition(normal).solve(projections).to1DArray();
  const estimate = mean.map((value, i) =>
    modes.reduce((sum, mode, k) => sum + mode[i]! * weights[k]!, value),
  );
  return transformShape(frame, estimate).map((value, i) => (Number.isNaN(shape[i]) ? value : shape[i]!));
}

/** Fills missing points from a shape model learnt on the shapes themselves. Labelled points never move. */
export function imputeMissingPoints(shapes: readonly Shape[], mean: Shape): Shape[] {
  const complete = shapes.filter((shape) => !shape.some(Number.isNaN));
  if (complete.length === shapes.length) return [...shapes];
  const enoughComplete = complete.length >= 4 * MODES;
  const pool = enoughComplete ? complete : shapes;
  const sample = pool.filter((_, i) => i % Math.ceil(pool.length / MODEL_SHAPES) === 0);
  let model: ShapeModel = { mean, modes: [Array.from(mean, () => 0)] };
  for (let iteration = 0; iteration < (enoughComplete ? 1 : ITERATIONS); iteration++) {
    model = shapeModelOf(
      sample.map((shape) => impute(shape, model)),
      mean,
    );
  }
  return shapes.map((shape) => impute(shape, model));
}
