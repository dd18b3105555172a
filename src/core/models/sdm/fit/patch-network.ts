// A patch network is a regressor that can model what a linear stage cannot. A small perceptron reads each HOG patch
// and votes on the outputs of the points near it. An optional mixer, which reads part of every perceptron's hidden
// layer and the shape, sees the whole face.
import { descriptorBlocks, descriptorLength } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { loadLayer, Perceptron, type Layer } from '../../../networks/perceptron.ts';
import { invert, transformShape } from '../../../shapes/affine.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, fitAt, takeStep, type Fit } from './cascade.ts';
import type { PatchNetworkData, StagePlan } from './model.ts';

/** Extracts a fit's features, and then gives them out one patch at a time. */
export class PatchFeatures {
  private readonly extractor: FeatureExtractor;
  /** For each patch, the views of its blocks. */
  private readonly blocks: Int8Array[][];
  private readonly features: Int8Array;

  constructor(kernels: Kernels, plan: StagePlan, mean: Shape) {
    this.extractor = new FeatureExtractor(kernels, plan, mean);
    this.blocks = plan.points.map(() => []);
    let start = 0;
    for (const length of descriptorBlocks(plan.descriptor))
      for (const own of this.blocks) own.push(this.extractor.features.subarray(start, (start += length)));
    this.features = kernels.heap.zeros(Int8Array, descriptorLength(plan.descriptor));
  }

  extract(image: WarpedImage, fit: Fit): void {
    this.extractor.extract(image, fit);
  }

  /** The features lie in the kernels' memory, and the next call overwrites them. */
  of(patch: number): Int8Array {
    const { features } = this;
    let done = 0;
    for (const block of this.blocks[patch]!) {
      features.set(block, done);
      done += block.length;
    }
    return features;
  }
}

/** The mixer reads the shape's difference from the mean at this gain. */
export const SHAPE_GAIN = 6;
/** It is added to those inputs, so that the kernel's ReLU passes them unchanged. */
export const SHAPE_OFFSET = 8;

export class PatchNetwork {
  private readonly kernels: Kernels;
  private readonly mean: Shape;
  private readonly features: PatchFeatures;
  private readonly patches: { moved: number[]; perceptron: Perceptron }[];
  private readonly mixer: { shared: number; shape: Float32Array; layers: Layer[] } | undefined;
  private readonly step: Shape;

  constructor(kernels: Kernels, { plan, patches, mixer }: PatchNetworkData, mean: Shape) {
    this.kernels = kernels;
    this.mean = mean;
    this.features = new PatchFeatures(kernels, plan, mean);
    this.patches = patches.map(({ moved, perceptron }) => ({
      moved,
      perceptron: new Perceptron(kernels, perceptron),
    }));
    this.mixer = mixer && {
      shared: mixer.shared,
      shape: kernels.heap.zeros(Float32Array, mean.length),
      layers: mixer.layers.map((layer) => loadLayer(kernels, layer)),
    };
    this.step = new Float64Array(mean.length);
  }

  /** Adds `share` times its outputs to `sums`. */
  addOutputs(image: WarpedImage, fit: Fit, sums: Float64Array, share = 1): void {
    const { features, patches } = this;
    features.extract(image, fit);
    patches.forEach(({ moved, perceptron }, patch) => {
      const votes = perceptron.apply(features.of(patch).byteOffset);
      for (let i = 0; i < moved.length; i++) sums[moved[i]!]! += share * votes[i]!;
    });
    if (!this.mixer) return;
    const mixed = this.mix(fit);
    for (let i = 0; i < mixed.length; i++) sums[i]! += share * mixed[i]!;
  }

  /** For a network whose outputs are a step, in face units. */
  advance(image: WarpedImage, fit: Fit): void {
    this.addOutputs(image, fit, this.step.fill(0));
    takeStep(fit, this.step);
  }

  private mix(fit: Fit): Float32Array {
    const { kernels, mean } = this;
    const { shared, shape, layers } = this.mixer!;
    const [hidden, output] = layers as [Layer, Layer];
    const aligned = transformShape(invert(fit.frame), fit.shape);
    for (let i = 0; i < shape.length; i++) shape[i] = SHAPE_OFFSET + SHAPE_GAIN * (aligned[i]! - mean[i]!);
    const units = hidden.values.length;
    let row = hidden.weights;
    const add = (inputs: Float32Array, count: number): void => {
      kernels.addRectified(inputs.byteOffset, count, row, units, hidden.values.byteOffset);
      row += 4 * count * units;
    };
    hidden.values.set(hidden.biases);
    for (const { perceptron } of this.patches) add(perceptron.layers[0]!.values, shared);
    add(shape, shape.length);
    output.values.set(output.biases);
    kernels.addRectified(
      hidden.values.byteOffset,
      units,
      output.weights,
      output.values.length,
      output.values.byteOffset,
    );
    return output.values;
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
