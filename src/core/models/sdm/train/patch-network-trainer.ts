// Trains a patch network by backpropagation. Its perceptrons and its mixer learn jointly, on the caller's loss.
import { descriptorLength } from '../../../features/descriptor.ts';
import type { WarpedImage } from '../../../features/face-features.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import { block, entries, multiplyAdd, transposed, type Matrix } from '../../../linalg/matrix.ts';
import {
  initialiseLayers,
  PerceptronTrainer,
  type Schedule,
  type TrainableLayer,
} from '../../../networks/perceptron-trainer.ts';
import type { Random } from '../../../random.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';
import { FeatureExtractor, type Fit } from '../fit/cascade.ts';
import type { PatchNetworkData, StagePlan } from '../fit/model.ts';
import { SHAPE_GAIN, SHAPE_OFFSET } from '../fit/mixer.ts';

export const NETWORK_BATCH = 32;
/** The mixer has many inputs, so it learns at this share of the rate. */
const MIXER_RATE = 0.25;

export interface NetworkLayout {
  /** The hidden units of each patch's perceptron. */
  units: number;
  /** How many of the nearest points a patch votes on. */
  points: number;
  /** In face units: a patch has half its influence on a point this far away. */
  reach: number;
  /** What an output of 1 stands for, which should be about the size of a target. */
  unit: number;
  mixer?: { shared: number; units: number };
  /** The number of outputs, and those that belong to a point. By default they are the shape's coordinates. */
  outputs?: { count: number; of(point: number): number[] };
}

/** A network in training. It is plain data, so any thread can take it up. */
export interface TrainableNetwork {
  plan: StagePlan;
  unit: number;
  outputs: number;
  /** A perceptron's output i, times `influences[i]`, is added to the network's output `moved[i]`. */
  patches: { moved: number[]; influences: number[]; layers: TrainableLayer[] }[];
  mixer?: { shared: number; layers: TrainableLayer[] };
}

export function initialiseNetwork(
  kernels: Kernels,
  plan: StagePlan,
  layout: NetworkLayout,
  mean: Shape,
  random: Random,
): TrainableNetwork {
  const {
    units,
    unit,
    mixer,
    outputs = { count: mean.length, of: (point) => [2 * point, 2 * point + 1] },
  } = layout;
  const layers = (...widths: number[]): TrainableLayer[] =>
    initialiseLayers(kernels, widths, NETWORK_BATCH, random);
  const patches = plan.points.map((patch) => {
    const gap = (point: number): number => distance(pointAt(mean, point), pointAt(mean, patch));
    const near = span(0, pointCount(mean) - 1)
      .sort((a, b) => gap(a) - gap(b))
      .slice(0, layout.points);
    const moved = near.flatMap((point) => outputs.of(point));
    const influences = near.flatMap((point) =>
      outputs.of(point).map(() => unit / (1 + (gap(point) / layout.reach) ** 2)),
    );
    return { moved, influences, layers: layers(descriptorLength(plan.descriptor), units, moved.length) };
  });
  return {
    plan,
    unit,
    outputs: outputs.count,
    patches,
    mixer: mixer && {
      shared: mixer.shared,
      layers: layers(patches.length * mixer.shared + mean.length, mixer.units, outputs.count),
    },
  };
}

/** For each batch, `feed` the samples, run `forward`, replace its outputs by the loss's gradient, and call `learn`. */
export class PatchNetworkTrainer {
  private readonly kernels: Kernels;
  private readonly network: TrainableNetwork;
  private readonly mean: Shape;
  private readonly extractor: FeatureExtractor;
  private readonly features: Int8Array[];
  private readonly perceptrons: PerceptronTrainer[];
  private readonly mixer: PerceptronTrainer | undefined;
  /** One for each sample of the batch. */
  private readonly outputs: Float64Array[];

  constructor(kernels: Kernels, network: TrainableNetwork, mean: Shape) {
    this.kernels = kernels;
    this.network = network;
    this.mean = mean;
    this.extractor = new FeatureExtractor(kernels, { ...network.plan, byPatch: true }, mean);
    const length = descriptorLength(network.plan.descriptor);
    this.features = network.patches.map((_, i) =>
      this.extractor.features.subarray(i * length, (i + 1) * length),
    );
    this.perceptrons = network.patches.map(({ layers }) => new PerceptronTrainer(kernels, layers));
    this.mixer = network.mixer && new PerceptronTrainer(kernels, network.mixer.layers);
    this.outputs = Array.from({ length: NETWORK_BATCH }, () => new Float64Array(network.outputs));
  }

  get trained(): PatchNetworkData {
    const { plan, patches, unit, mixer } = this.network;
    const weighed = (layer: FloatLayer, factors: number[]): FloatLayer => ({
      weights: layer.weights.map((value, i) => value * factors[i % factors.length]!),
      biases: layer.biases.map((value, i) => value * factors[i % factors.length]!),
    });
    const [hidden, output] = this.mixer?.floatLayers ?? [];
    return {
      plan,
      patches: patches.map(({ moved, influences }, patch) => {
        const { first, further } = this.perceptrons[patch]!.perceptron;
        return { moved, perceptron: { first, further: [weighed(further[0]!, influences)] } };
      }),
      mixer: mixer && {
        shared: mixer.shared,
        layers: [withShapeOffset(hidden!, this.mean.length), weighed(output!, [unit])],
      },
    };
  }

  feed(sample: number, image: WarpedImage, fit: Fit): void {
    const { extractor, features, mean } = this;
    extractor.extract(image, fit);
    this.perceptrons.forEach((perceptron, patch) => perceptron.feed(sample, features[patch]!));
    const inputs = this.network.mixer?.layers[0]!.inputs;
    if (!inputs) return;
    const shape = entries(
      this.kernels,
      block(inputs, sample, inputs.columns - 1 - mean.length, 1, mean.length),
    );
    extractor.canonical.forEach((value, i) => (shape[i] = SHAPE_GAIN * (value - mean[i]!)));
  }

  forward(): Float64Array[] {
    const { outputs, network } = this;
    for (const own of outputs) own.fill(0);
    network.patches.forEach(({ moved, influences }, patch) => {
      const votes = this.perceptrons[patch]!.forward();
      let at = 0;
      for (const own of outputs)
        for (let i = 0; i < moved.length; i++) own[moved[i]!]! += influences[i]! * votes[at++]!;
    });
    if (!this.mixer) return outputs;
    this.shareHiddenUnits();
    const mixed = this.mixer.forward();
    let at = 0;
    for (const own of outputs) for (let i = 0; i < own.length; i++) own[i]! += network.unit * mixed[at++]!;
    return outputs;
  }

  learn(step: number, schedule: Schedule): void {
    this.backward();
    for (const perceptron of this.perceptrons) perceptron.update(step, schedule);
    this.mixer?.update(step, {
      ...schedule,
      rate: MIXER_RATE * schedule.rate,
      decay: schedule.decay / MIXER_RATE,
    });
  }

  /** The loss is taken in the network's `unit`, so that gradients are of one size in coarse and fine networks. */
  backward(): void {
    const { kernels, outputs } = this;
    const { patches, mixer, unit } = this.network;
    if (mixer) {
      const gradient = entries(kernels, mixer.layers[1]!.signals);
      outputs.forEach((own, sample) => gradient.set(own, sample * own.length));
      this.mixer!.backward();
    }
    patches.forEach(({ moved, influences, layers }, patch) => {
      const gradient = entries(kernels, layers[1]!.signals);
      let at = 0;
      for (const own of outputs)
        for (let i = 0; i < moved.length; i++) gradient[at++] = (influences[i]! / unit) * own[moved[i]!]!;
      this.perceptrons[patch]!.backward(mixer && ((hidden) => this.addMixerGradient(patch, hidden)));
    });
  }

  private shareHiddenUnits(): void {
    const { kernels } = this;
    const { shared, layers } = this.network.mixer!;
    const [mixed, width] = [entries(kernels, layers[0]!.inputs), layers[0]!.inputs.rowStride];
    this.network.patches.forEach(({ layers: [, output] }, patch) => {
      const [hidden, units] = [entries(kernels, output!.inputs), output!.inputs.rowStride];
      for (let sample = 0; sample < NETWORK_BATCH; sample++)
        for (let i = 0; i < shared; i++)
          mixed[sample * width + patch * shared + i] = hidden[sample * units + i]!;
    });
  }

  private addMixerGradient(patch: number, hidden: Matrix): void {
    const { shared, layers } = this.network.mixer!;
    const { signals, weights } = layers[0]!;
    const own = block(weights, patch * shared, 0, shared, weights.columns);
    multiplyAdd(this.kernels, block(hidden, 0, 0, NETWORK_BATCH, shared), signals, transposed(own));
  }
}

type FloatLayer = Record<'weights' | 'biases', Float32Array>;

/** Takes the offset that a fit adds to the last `count` inputs out of the biases. */
function withShapeOffset({ weights, biases }: FloatLayer, count: number): FloatLayer {
  const shifted = Float64Array.from(biases);
  weights
    .subarray(-count * biases.length)
    .forEach((weight, i) => (shifted[i % biases.length]! -= SHAPE_OFFSET * weight));
  return { weights, biases: Float32Array.from(shifted) };
}

/**
 * Replaces a predicted step by the gradient of the Charbonnier loss, which is each point's distance from its target,
 * made quadratic below `smoothing`. `weightOf` takes a point and that distance.
 */
export function writeDistanceGradient(
  step: Float64Array,
  target: Shape,
  smoothing: number,
  weightOf: (point: number, distance: number) => number = () => 1,
): void {
  for (let i = 0; i < step.length; i += 2) {
    const [x, y] = [step[i]! - target[i]!, step[i + 1]! - target[i + 1]!];
    const length = Math.sqrt(x * x + y * y + smoothing * smoothing);
    const factor = weightOf(i >> 1, length) / length;
    step[i] = factor * x;
    step[i + 1] = factor * y;
  }
}
