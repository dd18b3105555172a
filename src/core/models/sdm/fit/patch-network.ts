// A patch network is a regressor that can model what a linear stage cannot. A small perceptron reads each HOG patch
// and votes on the outputs of the points near it. An optional mixer, which reads part of every perceptron's hidden
// layer and the shape, sees the whole face.
import type { WarpedImage } from '../../../features/face-features.ts';
import { Heap } from '../../../kernels/heap.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { Perceptron } from '../../../networks/perceptron.ts';
import { sum } from '../../../numbers.ts';
import type { Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, fitAt, takeStep, type Fit } from './cascade.ts';
import { Mixer } from './mixer.ts';
import type { PatchNetworkData } from './model.ts';

export class PatchNetwork {
  private readonly extractor: FeatureExtractor;
  private readonly perceptrons: Perceptron;
  /** The output that each vote is for. */
  private readonly moved: Int32Array;
  private readonly mixer: Mixer | undefined;
  private readonly step: Shape;

  constructor(kernels: Kernels, { plan, patches, mixer }: PatchNetworkData, mean: Shape) {
    this.extractor = new FeatureExtractor(kernels, { ...plan, byPatch: true }, mean);
    this.perceptrons = new Perceptron(kernels, ...patches.map(({ perceptron }) => perceptron));
    this.moved = Int32Array.from(patches.flatMap(({ moved }) => moved));
    const units = patches.map(({ perceptron }) => perceptron.first.biases.length);
    const starts = units.map(
      (_, patch) => this.perceptrons.layers[0]!.outputs + 4 * sum(units.slice(0, patch)),
    );
    this.mixer = mixer && new Mixer(kernels, mixer, starts, mean);
    this.step = new Float64Array(mean.length);
  }

  /** Adds `share` times its outputs to `sums`. */
  addOutputs(image: WarpedImage, fit: Fit, sums: Float64Array, share = 1): void {
    const { extractor, perceptrons, moved, mixer } = this;
    const votes = perceptrons.apply(extractor.extract(image, fit).byteOffset);
    for (let i = 0; i < moved.length; i++) sums[moved[i]!]! += share * votes[i]!;
    if (!mixer) return;
    const mixed = mixer.apply(extractor.canonical);
    for (let i = 0; i < mixed.length; i++) sums[i]! += share * mixed[i]!;
  }

  /** For a network whose outputs are a step, in face units. */
  advance(image: WarpedImage, fit: Fit): void {
    this.addOutputs(image, fit, this.step.fill(0));
    takeStep(fit, this.step);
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
