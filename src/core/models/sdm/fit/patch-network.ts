// A patch network is a regressor that can model what a linear stage cannot. A small perceptron reads each HOG patch
// and votes on the outputs of the points near it. An optional mixer, which reads part of every perceptron's hidden
// layer and the shape, sees the whole face.
import { descriptorLength } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Perceptron } from '../../../networks/perceptron.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, fitAt, takeStep, type Fit } from './cascade.ts';
import type { PatchNetworkData } from './model.ts';

/** The mixer reads the shape's difference from the mean at this gain. */
export const SHAPE_GAIN = 6;
/** It is added to those inputs, so that the kernel's ReLU passes them unchanged. */
export const SHAPE_OFFSET = 8;

export class PatchNetwork {
  private readonly mean: Shape;
  private readonly extractor: FeatureExtractor;
  private readonly patches: { features: number; moved: Int32Array; perceptron: Perceptron }[];
  private readonly mixer: { shared: number; inputs: Float32Array; perceptron: Perceptron } | undefined;
  private readonly step: Shape;

  constructor(kernels: Kernels, { plan, patches, mixer }: PatchNetworkData, mean: Shape) {
    this.mean = mean;
    this.extractor = new FeatureExtractor(kernels, { ...plan, byPatch: true }, mean);
    this.patches = patches.map(({ moved, perceptron: { first, further } }, patch) => ({
      features: this.extractor.features.byteOffset + patch * descriptorLength(plan.descriptor),
      moved: Int32Array.from(moved),
      perceptron: new Perceptron(kernels, [first, ...further]),
    }));
    this.mixer = mixer && {
      shared: mixer.shared,
      inputs: kernels.heap.zeros(Float32Array, patches.length * mixer.shared + mean.length),
      perceptron: new Perceptron(kernels, mixer.layers),
    };
    this.step = new Float64Array(mean.length);
  }

  /** Adds `share` times its outputs to `sums`. */
  addOutputs(image: WarpedImage, fit: Fit, sums: Float64Array, share = 1): void {
    this.extractor.extract(image, fit);
    for (const { features, moved, perceptron } of this.patches) {
      const votes = perceptron.apply(features);
      for (let i = 0; i < moved.length; i++) sums[moved[i]!]! += share * votes[i]!;
    }
    if (!this.mixer) return;
    const mixed = this.mix();
    for (let i = 0; i < mixed.length; i++) sums[i]! += share * mixed[i]!;
  }

  /** For a network whose outputs are a step, in face units. */
  advance(image: WarpedImage, fit: Fit): void {
    this.addOutputs(image, fit, this.step.fill(0));
    takeStep(fit, this.step);
  }

  private mix(): Float32Array {
    const { mean, patches } = this;
    const { shared, inputs, perceptron } = this.mixer!;
    const { canonical } = this.extractor;
    let at = 0;
    for (const patch of patches) {
      const hidden = patch.perceptron.layers[0]!.values;
      for (let i = 0; i < shared; i++) inputs[at++] = hidden[i]!;
    }
    for (let i = 0; i < mean.length; i++)
      inputs[at++] = SHAPE_OFFSET + SHAPE_GAIN * (canonical[i]! - mean[i]!);
    return perceptron.apply(inputs.byteOffset);
  }
}

/** Corrects a finished fit by the mean step of an ensemble of patch networks. */
export class Refiner {
  private readonly mean: Shape;
  private readonly networks: PatchNetwork[];

  /** It takes a heap of its own, so that it can be loaded when it is first needed. */
  constructor(shared: Kernels, networks: readonly PatchNetworkData[], mean: Shape) {
    const kernels = { ...shared, heap: new Heap(shared.heap.memory) };
    this.mean = mean;
    this.networks = networks.map((network) => new PatchNetwork(kernels, network, mean));
  }

  /** Changes `shape` in place. */
  refine(image: WarpedImage, shape: Shape): void {
    const fit = fitAt(shape, this.mean);
    const step = new Float64Array(shape.length);
    for (const network of this.networks) network.addOutputs(image, fit, step, 1 / this.networks.length);
    takeStep(fit, step);
  }
}
