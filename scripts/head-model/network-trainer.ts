import { windowLength, type Window } from '../../src/core/detection/dense-hog.ts';
import type { WindowNetworkData } from '../../src/core/detection/window-network.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import {
  initialiseLayers,
  PerceptronTrainer,
  type Schedule,
} from '../../src/core/networks/perceptron-trainer.ts';
import { clamp } from '../../src/core/numbers.ts';
import type { Random } from '../../src/core/random.ts';

const BATCH = 128;

/** The Huber loss is linear in errors above this, in radians or boxes. */
const HUBER = 0.04;
/** A little under 1, so that a profile's pitch and roll still each have one answer. */
const COUPLING = 0.9;

/** Replaces one sample's outputs by the gradient of the loss with respect to them. */
export type LossGradient = (outputs: Float32Array) => void;

/** The Huber loss of each output against its target, times its weight. */
export function huberLoss(targets: number[], weights: number[]): LossGradient {
  return (outputs) =>
    targets.forEach((target, i) => (outputs[i] = weights[i]! * clamp((outputs[i]! - target) / HUBER, -1, 1)));
}

/**
 * The angle between two rotations that are given as yaw, pitch and roll, smoothed near zero. Toward profile an
 * error in pitch cancels one in roll, so labels that divide the motion differently do not pull against each other.
 */
export function rotationLoss(
  [yaw, pitch, roll]: [number, number, number],
  pitchWeight: number,
): LossGradient {
  const coupling = COUPLING * Math.sin(yaw);
  return (outputs) => {
    const [turn, nod, tilt] = [outputs[0]! - yaw, pitchWeight * (outputs[1]! - pitch), outputs[2]! - roll];
    const angle = Math.sqrt(turn ** 2 + nod ** 2 + tilt ** 2 + 2 * coupling * nod * tilt + HUBER ** 2);
    outputs.set(
      [turn, pitchWeight * (nod + coupling * tilt), tilt + coupling * nod].map((part) => part / angle),
    );
  };
}

/** The cross-entropy of the first output, which is the log odds of a face, plus `rest` on the other outputs. */
export function logisticLoss(
  isFace: boolean,
  rest: LossGradient = (outputs) => outputs.fill(0),
): LossGradient {
  return (outputs) => {
    outputs[0] = 1 / (1 + Math.exp(-outputs[0]!)) - +isFace;
    rest(outputs.subarray(1));
  };
}

export interface TrainingRound extends Omit<Schedule, 'steps'> {
  samples: number;
  /** Writes a fresh sample's features. */
  draw(features: Int8Array): LossGradient;
}

/** Trains a network on samples that are drawn as they are needed and never seen twice. */
export class NetworkTrainer {
  private readonly window: Window;
  private readonly features: Int8Array;
  private readonly trainer: PerceptronTrainer;

  constructor(kernels: Kernels, window: Window, widths: number[], random: Random) {
    this.window = window;
    this.features = kernels.heap.zeros(Int8Array, windowLength(window));
    this.trainer = new PerceptronTrainer(
      kernels,
      initialiseLayers(kernels, [this.features.length, ...widths], BATCH, random),
    );
  }

  get network(): WindowNetworkData {
    const { first, further } = this.trainer.perceptron;
    return {
      window: this.window,
      first: { weights: first.weights, scales: [...first.scales], biases: [...first.biases] },
      further: further.map(({ weights, biases }) => ({ weights: [...weights], biases: [...biases] })),
    };
  }

  train(round: TrainingRound): void {
    const { trainer, features } = this;
    const schedule = { ...round, steps: Math.ceil(round.samples / BATCH) };
    for (let step = 0; step < schedule.steps; step++) {
      const lossGradients = Array.from({ length: BATCH }, (_, sample) => {
        const lossGradient = round.draw(features);
        trainer.feed(sample, features);
        return lossGradient;
      });
      const outputs = trainer.forward();
      const width = outputs.length / BATCH;
      lossGradients.forEach((lossGradient, sample) =>
        lossGradient(outputs.subarray(sample * width, (sample + 1) * width)),
      );
      trainer.learn(step, schedule);
    }
  }
}
