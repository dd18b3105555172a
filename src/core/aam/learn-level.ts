import { learnLargeLinearModel, matrixOf, rowsOf } from '../appearance/large-linear-model.ts';
import {
  coefficientsOf,
  instanceOf,
  learnLinearModel,
  type LinearModel,
} from '../appearance/linear-model.ts';
import type { Pyramid } from '../image/pyramid.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { divideBySymmetric } from '../linalg/cholesky.ts';
import { dot } from '../linalg/dot.ts';
import {
  addToDiagonal,
  copyOf,
  diagonalOf,
  multiplyAdd,
  product,
  transposed,
  type Matrix,
} from '../linalg/matrix.ts';
import {
  BATCH_SAMPLES,
  createEquations,
  FEATURE_SCALE,
  fillGroup,
  finishEquations,
  SAMPLE_GROUP,
  stripCount,
  sumStrip,
  type Moments,
} from '../linalg/normal-equations.ts';
import { quantise } from '../linalg/quantised.ts';
import { solveRidge } from '../linalg/ridge.ts';
import type { Random } from '../random.ts';
import { compose, invert, transformShape, type Affine } from '../shapes/affine.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import { randomMove, viewOfExample, type Example } from './example.ts';
import { likeliestFor } from './likeliest.ts';
import { POSE_PARAMETERS, type Level, type Mesh, type PackedModel } from './model.ts';
import type { LevelPlan } from './presets.ts';
import { BYTE_ZERO, BYTES_PER_UNIT, codeDifference } from './texture-product.ts';
import { TextureSampler } from './texture-sampler.ts';

/** Displacements for each value of the texture, unless that is more than `MOST_GROUPS` groups for each face. */
const SAMPLES_PER_VALUE = 8;
const MOST_GROUPS = 6;
/** Brings c within the range that the normal equations take. */
const C_SCALE = 0.2;

export interface Workshop {
  kernels: Kernels;
  pyramid: Pyramid;
  random: Random;
}

/** A training face as the model sees it. */
export interface Described extends Example {
  pose: Affine;
  aligned: Float32Array;
  c: number[];
}

interface Combined {
  shape: LinearModel;
  texture: LinearModel;
  shapeWeight: number;
  faces: Described[];
}

export function pack(kernels: Kernels, { mean, modes }: LinearModel): PackedModel {
  using _ = kernels.heap.scope();
  return { mean, modes: quantise(kernels, matrixOf(kernels, modes, mean.length)) };
}

function lengthsOf({ modes }: LinearModel): number[] {
  return modes.map((mode) => Math.sqrt(dot(mode, mode)));
}

/** PCA of shapes and of textures, then of both sets of coefficients, weighted to equal total variance. */
function learnCombined(
  { kernels, pyramid }: Workshop,
  mesh: Mesh,
  sampler: TextureSampler,
  examples: readonly Example[],
  plan: LevelPlan,
): Combined {
  const seen = examples.map((example) => {
    const pose = fitSimilarity(mesh.reference, example.label);
    const aligned = Float32Array.from(transformShape(invert(pose), example.label));
    return { pose, aligned, texture: sampler.sample(viewOfExample(pyramid, example), pose, aligned).slice() };
  });
  const shape = learnLinearModel(
    seen.map(({ aligned }) => aligned),
    plan.shapeModes,
  );
  const texture = learnLargeLinearModel(
    kernels,
    seen.map((face) => face.texture),
    plan.textureModes,
  );
  const shapeWeight = Math.hypot(...lengthsOf(texture)) / Math.hypot(...lengthsOf(shape)) || 1;
  const lengths = [...lengthsOf(shape).map((length) => length * shapeWeight), ...lengthsOf(texture)];
  const joined = seen.map((face) =>
    Float32Array.from(
      [...coefficientsOf(shape, face.aligned), ...coefficientsOf(texture, face.texture)],
      (value, k) => value * lengths[k]!,
    ),
  );
  const combined = learnLinearModel(joined, lengths.length);
  const part = ({ mean, modes }: LinearModel, first: number): LinearModel => ({
    mean,
    modes: combined.modes.map((mode) =>
      instanceOf(
        { mean: mean.map(() => 0), modes },
        modes.map((_, k) => mode[first + k]! / lengths[first + k]!),
      ),
    ),
  });
  return {
    shape: part(shape, 0),
    texture: part(texture, shape.modes.length),
    shapeWeight,
    faces: seen.map(({ pose, aligned }, i) => ({
      ...examples[i]!,
      pose,
      aligned,
      c: coefficientsOf(combined, joined[i]!),
    })),
  };
}

/** Sums over known displacements δp and the residuals r that they cause. `steps` is Σ δp δpᵀ. */
function* displace(
  { kernels, pyramid, random }: Workshop,
  sampler: TextureSampler,
  { shape, texture, faces }: Combined,
  plan: LevelPlan,
  start: (displaced: number[]) => number[],
): Generator<void, Moments & { steps: Matrix; count: number }> {
  const { length } = texture.mean;
  const outputs = POSE_PARAMETERS + shape.modes.length;
  const equations = createEquations(kernels, length, outputs);
  const modes = matrixOf(kernels, texture.modes, length);
  const means = Array.from({ length: SAMPLE_GROUP }, () => texture.mean);
  const wanted = Math.max(faces.length, (SAMPLES_PER_VALUE * length) / SAMPLE_GROUP);
  const count = SAMPLE_GROUP * Math.min(wanted, MOST_GROUPS * faces.length);
  const steps: number[][] = [];
  while (steps.length < count) {
    using _ = kernels.heap.scope();
    const face = faces[(steps.length / SAMPLE_GROUP) % faces.length]!;
    const view = viewOfExample(pyramid, face);
    const starts = means.map(() => {
      const spread = plan.spread * random.unit();
      return start(face.c.map((value) => value + spread * (0.8 * random.normal() - value)));
    });
    const drawn = matrixOf(kernels, means, length);
    const textures = rowsOf(
      kernels,
      multiplyAdd(kernels, drawn, matrixOf(kernels, starts, modes.rows), modes),
    );
    fillGroup(kernels, equations, steps.length % BATCH_SAMPLES, (member, bytes) => {
      const c = starts[member]!;
      const back = randomMove(random, plan.shift * (0.2 + 0.8 * random.unit()));
      const soft = { ...view, softness: random.unit() < 0.15 ? 2 : 1 };
      codeDifference(
        bytes,
        sampler.sample(soft, compose(face.pose, invert(back)), instanceOf(shape, c)),
        textures[member]!,
      );
      const step = [
        1 - back.xx,
        -back.yx,
        -back.x,
        -back.y,
        ...c.map((value, k) => C_SCALE * (value - face.c[k]!)),
      ];
      steps.push(step);
      return step;
    });
    if (steps.length % BATCH_SAMPLES > 0 && steps.length < count) continue;
    for (let strip = 0; strip < stripCount(equations); strip++)
      sumStrip(kernels, equations, steps.length % BATCH_SAMPLES || BATCH_SAMPLES, strip);
    yield;
  }
  const all = matrixOf(kernels, steps, outputs);
  const moments = finishEquations(kernels, equations);
  // A residual sums to 0, so its bytes' offset acts as a bias term. Take what it explains out of C.
  const sums = matrixOf(kernels, [steps.map(() => BYTE_ZERO / FEATURE_SCALE)], count);
  const ones = matrixOf(kernels, [texture.mean.map(() => 1)], length);
  multiplyAdd(kernels, moments.c, transposed(product(kernels, sums, all)), ones, { scale: -1 });
  return { ...moments, steps: product(kernels, transposed(all), all), count };
}

function solveSteadied(kernels: Kernels, x: Matrix, symmetric: Matrix): Matrix {
  const diagonal = diagonalOf(kernels, symmetric);
  addToDiagonal(kernels, symmetric, (i) => 1e-3 * diagonal[i]!);
  return divideBySymmetric(kernels, copyOf(kernels, x), symmetric);
}

/** R = (JᵀJ)⁻¹Jᵀ, where J = ∂r/∂p is the least-squares slope of the residuals over the displacements. */
function invertJacobian(kernels: Kernels, c: Matrix, steps: Matrix): Matrix {
  const jacobian = solveSteadied(kernels, transposed(c), steps);
  return copyOf(
    kernels,
    transposed(solveSteadied(kernels, jacobian, product(kernels, transposed(jacobian), jacobian))),
  );
}

/** Yields now and then, so that the caller can report progress or stop. */
export function* learnLevel(
  workshop: Workshop,
  mesh: Mesh,
  examples: readonly Example[],
  plan: LevelPlan,
  ridge: number | undefined,
): Generator<void, { level: Level; faces: Described[] }> {
  const { kernels } = workshop;
  using _ = kernels.heap.scope();
  const sampler = new TextureSampler(kernels, mesh, plan);
  const combined = learnCombined(workshop, mesh, sampler, examples, plan);
  const regressed = ridge !== undefined;
  const start = regressed ? likeliestFor(combined.shape) : (c: number[]): number[] => c;
  const { steps, count, ...moments } = yield* displace(workshop, sampler, combined, plan, start);
  const exact =
    ridge === undefined
      ? invertJacobian(kernels, moments.c, steps)
      : solveRidge(kernels, moments, ridge * count);
  const { scales, values } = quantise(kernels, exact);
  const perUnit = BYTES_PER_UNIT / FEATURE_SCALE;
  const update = {
    values,
    scales: scales.map((scale, i) => (scale * perUnit) / (i < POSE_PARAMETERS ? 1 : C_SCALE)),
  };
  const { shape, texture, shapeWeight, faces } = combined;
  const level = {
    plan: { size: plan.size, edges: plan.edges },
    shape,
    texture: pack(kernels, texture),
    shapeWeight,
    update,
    regressed,
  };
  return { level, faces };
}
