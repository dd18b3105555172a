import type { Kernels } from '../../kernels/kernels.ts';
import { dot } from '../../linalg/dot.ts';
import { coefficientsOf } from '../../linalg/pca.ts';
import { fitTruncatedPca } from '../../linalg/truncated-pca.ts';
import { invert, transformShape } from '../../shapes/affine.ts';
import { mirrored } from '../../shapes/mean-shape.ts';
import { fitSimilarity } from '../../shapes/procrustes.ts';
import type { Scheme } from '../../shapes/scheme.ts';
import { meshOf } from './mesh.ts';
import {
  SCATTER_COMPONENTS,
  viewsOf,
  type AamModel,
  type Mesh,
  type NamedView,
  type Scatter,
} from './model.ts';
import { alignedShape, classIndex } from './pose-classifier.ts';
import { standardise, TextureSampler } from './texture-sampler.ts';
import type { TrainingContext } from './train-level.ts';
import { imageOfExample, type TrainingExample } from './training-example.ts';

const TEXTURE_PLAN = { size: 32, edges: false };
/** In degrees: midway through the yaws that the frontal and the side views share. */
const SIDE_FROM = 37.5;

function scatterOf(kernels: Kernels, samples: readonly Float32Array[]): Scatter {
  const model = fitTruncatedPca(kernels, samples, SCATTER_COMPONENTS);
  const squares = samples.reduce((sum, sample) => sum + dot(sample, sample) / samples.length, 0);
  const variance = squares - dot(model.mean, model.mean);
  const points = new Float32Array(SCATTER_COMPONENTS * samples.length);
  samples.forEach((sample, i) => points.set(coefficientsOf(model, sample), SCATTER_COMPONENTS * i));
  return { points, shares: model.modes.map((mode) => dot(mode, mode) / variance) };
}

function unmirrored({ model, mirrored: inMirror }: NamedView, { mirror }: Scheme): Mesh {
  if (!inMirror) return model;
  return meshOf(
    mirrored(model.reference, mirror!),
    model.hidden.map((point) => mirror![point]!),
  );
}

/** Each face's texture is taken on the mesh of its own view. */
export function pcaOverview(
  { kernels, pyramid }: TrainingContext,
  model: Pick<AamModel, 'views' | 'mirrored'>,
  scheme: Scheme,
  examples: readonly TrainingExample[],
): AamModel['overview'] {
  using _ = kernels.heap.scope();
  const views = new Map(
    viewsOf(model).map((view) => {
      const mesh = unmirrored(view, scheme);
      return [view.name, { mesh, sampler: new TextureSampler(kernels, mesh, TEXTURE_PLAN) }];
    }),
  );
  const textures = examples.map((example) => {
    const side =
      Math.abs(example.yaw) > SIDE_FROM ? views.get(example.yaw > 0 ? 'left' : 'right') : undefined;
    const { mesh, sampler } = side ?? views.get('frontal')!;
    const pose = fitSimilarity(mesh.reference, example.label);
    const aligned = transformShape(invert(pose), example.label);
    return standardise(sampler.pixels(imageOfExample(pyramid, example), pose, aligned).slice());
  });
  const shapes = examples.map(({ label }) => alignedShape(model.views.frontal.reference, label));
  return {
    classes: examples.map(({ yaw }) => classIndex(yaw)),
    shapes: scatterOf(kernels, shapes),
    textures: scatterOf(kernels, textures),
  };
}
