import { descriptorBlocks, descriptorLength } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Perceptron, type PerceptronData } from '../../../networks/perceptron.ts';
import { fitSimilarity } from '../../../shapes/procrustes.ts';
import type { Shape } from '../../../shapes/shape.ts';
import type { StagePlan } from './model.ts';
import { FeatureExtractor, takeStep, type Fit } from './stage.ts';

/** A perceptron for each of the plan's patches, which moves the points around it. Their moves add up. */
export interface RefinerNetwork {
  plan: StagePlan;
  /** Output i moves coordinate `moved[i]` of the shape, in face units. */
  patches: { moved: number[]; perceptron: PerceptronData }[];
}

/** Describes a fit, then hands out the features of one patch at a time. */
export class PatchFeatures {
  private readonly observer: FeatureExtractor;
  private readonly blocks: number[];
  private readonly count: number;
  private readonly features: Int8Array;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.observer = new FeatureExtractor(kernels, plan, mean);
    this.blocks = descriptorBlocks(plan.descriptor);
    this.count = plan.points.length;
    this.features = kernels.heap.zeros(Int8Array, descriptorLength(plan.descriptor));
  }

  extract(view: WarpedImage, fit: Fit): void {
    this.observer.extract(view, fit);
  }

  /** They lie in the kernels' memory, and last until the next call. */
  of(patch: number): Int8Array {
    const { observer, features, count } = this;
    let done = 0;
    for (const length of this.blocks) {
      const start = count * done + patch * length;
      features.set(observer.features.subarray(start, start + length), done);
      done += length;
    }
    return features;
  }
}

/** Takes a close look at a finished fit, and sees what a linear stage cannot. Its members' steps are averaged. */
export class Refiner {
  private readonly mean: Shape;
  private readonly members: {
    patches: PatchFeatures;
    movers: { moved: number[]; perceptron: Perceptron }[];
  }[];

  /** It takes a heap of its own, so that it can be loaded when it is first needed. */
  constructor(shared: Kernels, members: readonly RefinerNetwork[], mean: Shape) {
    const kernels = { ...shared, heap: new Heap(shared.heap.memory) };
    this.mean = mean;
    this.members = members.map(({ plan, patches }) => ({
      patches: new PatchFeatures(kernels, plan, mean),
      movers: patches.map(({ moved, perceptron }) => ({
        moved,
        perceptron: new Perceptron(kernels, perceptron),
      })),
    }));
  }

  /** Changes `shape` in place. */
  refine(view: WarpedImage, shape: Shape): void {
    const fit = { shape, frame: fitSimilarity(this.mean, shape) };
    const step = new Float64Array(shape.length);
    const share = 1 / this.members.length;
    for (const { patches, movers } of this.members) {
      patches.extract(view, fit);
      movers.forEach(({ moved, perceptron }, patch) => {
        const moves = perceptron.apply(patches.of(patch).byteOffset);
        for (let i = 0; i < moved.length; i++) step[moved[i]!]! += share * moves[i]!;
      });
    }
    takeStep(fit, step);
  }
}
