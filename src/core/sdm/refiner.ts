import { descriptorBlocks, descriptorLength } from '../features/descriptor.ts';
import type { View } from '../features/face-features.ts';
import { Heap } from '../kernels/heap.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { Perceptron, type PerceptronData } from '../perceptrons/perceptron.ts';
import { fitSimilarity } from '../shapes/procrustes.ts';
import type { Shape } from '../shapes/shape.ts';
import type { StagePlan } from './model.ts';
import { Observer, takeStep, type Fit } from './stage.ts';

/** A perceptron for each of the plan's patches, which moves the points around it. Their moves add up. */
export interface RefinerMember {
  plan: StagePlan;
  /** Output i moves coordinate `moved[i]` of the shape, in face units. */
  patches: { moved: number[]; perceptron: PerceptronData }[];
}

/** Describes a fit, then hands out the features of one patch at a time. */
export class Patches {
  private readonly observer: Observer;
  private readonly blocks: number[];
  private readonly count: number;
  private readonly features: Int8Array;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.observer = new Observer(kernels, plan, mean);
    this.blocks = descriptorBlocks(plan.descriptor);
    this.count = plan.points.length;
    this.features = kernels.heap.zeros(Int8Array, descriptorLength(plan.descriptor));
  }

  observe(view: View, fit: Fit): void {
    this.observer.observe(view, fit);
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
  private readonly members: { patches: Patches; movers: { moved: number[]; perceptron: Perceptron }[] }[];

  /** It takes a heap of its own, so that it can be loaded when it is first needed. */
  constructor(shared: Kernels, members: readonly RefinerMember[], mean: Shape) {
    const kernels = { ...shared, heap: new Heap(shared.heap.memory) };
    this.mean = mean;
    this.members = members.map(({ plan, patches }) => ({
      patches: new Patches(kernels, plan, mean),
      movers: patches.map(({ moved, perceptron }) => ({
        moved,
        perceptron: new Perceptron(kernels, perceptron),
      })),
    }));
  }

  /** Changes `shape` in place. */
  refine(view: View, shape: Shape): void {
    const fit = { shape, frame: fitSimilarity(this.mean, shape) };
    const step = new Float64Array(shape.length);
    const share = 1 / this.members.length;
    for (const { patches, movers } of this.members) {
      patches.observe(view, fit);
      movers.forEach(({ moved, perceptron }, patch) => {
        const moves = perceptron.apply(patches.of(patch).byteOffset);
        for (let i = 0; i < moved.length; i++) step[moved[i]!]! += share * moves[i]!;
      });
    }
    takeStep(fit, step);
  }
}
