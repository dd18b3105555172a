// The refiner corrects a finished fit with small multilayer perceptrons, one for each HOG patch, which can model
// what a linear stage cannot. It is an ensemble: the steps of its networks are averaged.
import { descriptorBlocks, descriptorLength } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Perceptron } from '../../../networks/perceptron.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, fitAt, takeStep, type Fit } from './cascade.ts';
import type { RefinerNetwork, StagePlan } from './model.ts';

/** Extracts a fit's features, and then gives them out one patch at a time. */
export class PatchFeatures {
  private readonly extractor: FeatureExtractor;
  private readonly blocks: number[];
  private readonly count: number;
  private readonly features: Int8Array;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.extractor = new FeatureExtractor(kernels, plan, mean);
    this.blocks = descriptorBlocks(plan.descriptor);
    this.count = plan.points.length;
    this.features = kernels.heap.zeros(Int8Array, descriptorLength(plan.descriptor));
  }

  extract(image: WarpedImage, fit: Fit): void {
    this.extractor.extract(image, fit);
  }

  /** The features lie in the kernels' memory, and the next call overwrites them. */
  of(patch: number): Int8Array {
    const { extractor, features, count } = this;
    let done = 0;
    for (const length of this.blocks) {
      const start = count * done + patch * length;
      features.set(extractor.features.subarray(start, start + length), done);
      done += length;
    }
    return features;
  }
}

export class Refiner {
  private readonly mean: Shape;
  private readonly networks: {
    patches: PatchFeatures;
    perceptrons: { moved: number[]; perceptron: Perceptron }[];
  }[];

  /** It takes a heap of its own, so that it can be loaded when it is first needed. */
  constructor(shared: Kernels, networks: readonly RefinerNetwork[], mean: Shape) {
    const kernels = { ...shared, heap: new Heap(shared.heap.memory) };
    this.mean = mean;
    this.networks = networks.map(({ plan, patches }) => ({
      patches: new PatchFeatures(kernels, plan, mean),
      perceptrons: patches.map(({ moved, perceptron }) => ({
        moved,
        perceptron: new Perceptron(kernels, perceptron),
      })),
    }));
  }

  /** Changes `shape` in place. */
  refine(image: WarpedImage, shape: Shape): void {
    const fit = fitAt(shape, this.mean);
    const step = new Float64Array(shape.length);
    const share = 1 / this.networks.length;
    for (const { patches, perceptrons } of this.networks) {
      patches.extract(image, fit);
      perceptrons.forEach(({ moved, perceptron }, patch) => {
        const moves = perceptron.apply(patches.of(patch).byteOffset);
        for (let i = 0; i < moved.length; i++) step[moved[i]!]! += share * moves[i]!;
      });
    }
    takeStep(fit, step);
  }
}
