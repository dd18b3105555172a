import type { Pyramid } from '../../image/pyramid.ts';
import type { Kernels } from '../../kernels/kernels.ts';
import { divideBySymmetric } from '../../linalg/cholesky.ts';
import { dot } from '../../linalg/dot.ts';
import {
  addToDiagonal,
  copyOf,
  diagonalOf,
  multiplyAdd,
  product,
  transposed,
  type Matrix,
} from '../../linalg/matrix.ts';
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
} from '../../linalg/normal-equations.ts';
import { coefficientsOf, instanceOf, fitPca, type PcaModel } from '../../linalg/pca.ts';
import { quantise } from '../../linalg/quantised.ts';
import { solveRidge } from '../../linalg/ridge.ts';
import { fitTruncatedPca, matrixOf, rowsOf } from '../../linalg/truncated-pca.ts';
import type { Random } from '../../random.ts';
import { compose, invert, transformShape, type Affine } from '../../shapes/affine.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import { minimumNormProjector } from './level-search.ts';
import { POSE_PARAMETERS, type Level, type Mesh, type QuantisedPca } from './model.ts';
import type { LevelPlan } from './presets.ts';
import { BYTE_ZERO, BYTES_PER_UNIT, codeDifference } from './texture-product.ts';
import { TextureSampler } from './texture-sampler.ts';
import { randomSimilarity, imageOfExample, type TrainingExample } from './training-example.ts';

/** The displacements drawn for each value of the texture, up to `MAX_GROUPS` groups for each face. */
const SAMPLES_PER_VALUE = 8;
const MAX_GROUPS = 6;
/** Brings c within the range that the normal equations take. */
const C_SCALE = 0.2;

export interface TrainingContext {
  kernels: Kernels;
  pyramid: Pyramid;
  random: Random;
}

/** A training face with its pose, its aligned shape and its appearance parameters c. */
export interface EncodedExample extends TrainingExample {
  pose: Affine;
  aligned: Float32Array;
  c: number[];
}

interface CombinedModel {
  shape: PcaModel;
  texture: PcaModel;
  shapeWeight: number;
  faces: EncodedExample[];
}

export function pack(kernels: Kernels, { mean, modes }: PcaModel): QuantisedPca {
  using _ = kernels.heap.scope();
  return { mean, modes: quantise(kernels, matrixOf(kernels, modes, mean.length)) };
}

function lengthsOf({ modes }: PcaModel): number[] {
  return modes.map((mode) => Math.sqrt(dot(mode, mode)));
}

/** PCA of shapes and of textures, then of both sets of coefficients, weighted to equal total variance. */
function trainCombinedModel(
  { kernels, pyramid }: TrainingContext,
  mesh: Mesh,
  sampler: TextureSampler,
  examples: readonly TrainingExample[],
  plan: LevelPlan,
): CombinedModel {
  const sampled = examples.map((example) => {
    const pose = fitSimilarity(mesh.reference, example.label);
    const aligned = Float32Array.from(transformShape(invert(pose), example.label));
    return {
      pose,
      aligned,
      texture: sampler.sample(imageOfExample(pyramid, example), pose, aligned).slice(),
    };
  });
  const shape = fitPca(
    sampled.map(({ aligned }) => aligned),
    plan.shapeModes,
  );
  const texture = fitTruncatedPca(
    kernels,
    sampled.map((face) => face.texture),
    plan.textureModes,
  );
  const shapeWeight = Math.hypot(...lengthsOf(texture)) / Math.hypot(...lengthsOf(shape)) || 1;
  const lengths = [...lengthsOf(shape).map((length) => length * shapeWeight), ...lengthsOf(texture)];
  const joined = sampled.map((face) =>
    Float32Array.from(
      [...coefficientsOf(shape, face.aligned), ...coefficientsOf(texture, face.texture)],
      (value, k) => value * lengths[k]!,
    ),
  );
  const combined = fitPca(joined, lengths.length);
  const part = ({ mean, modes }: PcaModel, first: number): PcaModel => ({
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
    faces: sampled.map(({ pose, aligned }, i) => ({
      ...examples[i]!,
      pose,
      aligned,
      c: coefficientsOf(combined, joined[i]!),
    })),
  };
}

/** Sums over known displacements δp and the residuals r that they cause. `steps` is Σ δp δpᵀ. */
function* accumulateDisplacements(
  { kernels, pyramid, random }: TrainingContext,
  sampler: TextureSampler,
  { shape, texture, faces }: CombinedModel,
  plan: LevelPlan,
  start: (displaced: number[]) => number[],
): Generator<void, Moments & { steps: Matrix; count: number }> {
  const { length } = texture.mean;
  const outputs = POSE_PARAMETERS + shape.modes.length;
  const equations = createEquations(kernels, length, outputs);
  const modes = matrixOf(kernels, texture.modes, length);
  const means = Array.from({ length: SAMPLE_GROUP }, () => texture.mean);
  const wanted = Math.max(faces.length, (SAMPLES_PER_VALUE * length) / SAMPLE_GROUP);
  const count = SAMPLE_GROUP * Math.min(wanted, MAX_GROUPS * faces.length);
  const steps: number[][] = [];
  while (steps.length < count) {
    using _ = kernels.heap.scope();
    const face = faces[(steps.length / SAMPLE_GROUP) % faces.length]!;
    const image = imageOfExample(pyramid, face);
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
      const back = randomSimilarity(random, plan.shift * (0.2 + 0.8 * random.unit()));
      const soft = { ...image, softness: random.unit() < 0.15 ? 2 : 1 };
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

function solveRegularised(kernels: Kernels, x: Matrix, symmetric: Matrix): Matrix {
  const diagonal = diagonalOf(kernels, symmetric);
  addToDiagonal(kernels, symmetric, (i) => 1e-3 * diagonal[i]!);
  return divideBySymmetric(kernels, copyOf(kernels, x), symmetric);
}

/** R = (JᵀJ)⁻¹Jᵀ, where J = ∂r/∂p is the least-squares slope of the residuals over the displacements. */
function invertJacobian(kernels: Kernels, c: Matrix, steps: Matrix): Matrix {
  const jacobian = solveRegularised(kernels, transposed(c), steps);
  return copyOf(
    kernels,
    transposed(solveRegularised(kernels, jacobian, product(kernels, transposed(jacobian), jacobian))),
  );
}

/** Yields now and then, so that the caller can report progress or stop. */
export function* trainLevel(
  context: TrainingContext,
  mesh: Mesh,
  examples: readonly TrainingExample[],
  plan: LevelPlan,
  ridge: number | undefined,
): Generator<void, { level: Level; faces: EncodedExample[] }> {
  const { kernels } = context;
  using _ = kernels.heap.scope();
  const sampler = new TextureSampler(kernels, mesh, plan);
  const combined = trainCombinedModel(context, mesh, sampler, examples, plan);
  const regressed = ridge !== undefined;
  const start = regressed ? minimumNormProjector(combined.shape) : (c: number[]): number[] => c;
  const { steps, count, ...moments } = yield* accumulateDisplacements(
    context,
    sampler,
    combined,
    plan,
    start,
  );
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
  const { size, edges } = plan;
  const level = {
    plan: { size, edges },
    shape,
    texture: pack(kernels, texture),
    shapeWeight,
    update,
    regressed,
  };
  return { level, faces };
}
