import { windowLength, type Window } from '../../src/core/detection/cells.ts';
import type { NetworkData } from '../../src/core/detection/network.ts';
import type { Kernels } from '../../src/core/kernels/kernels.ts';
import {
  PerceptronLearner,
  untrainedLayers,
  type Schedule,
} from '../../src/core/perceptrons/perceptron-learner.ts';
import type { Random } from '../../src/core/random.ts';

const BATCH = 128;

/** Given the outputs for a sample, replaces them by the loss's slopes. */
export type Critic = (outputs: Float32Array) => void;

export interface Course extends Omit<Schedule, 'steps'> {
  samples: number;
  /** Writes a fresh sample's features. */
  draw(features: Int8Array): Critic;
}

/** Trains a network on samples that are drawn as they are needed and never seen twice. */
export class Learner {
  private readonly window: Window;
  private readonly features: Int8Array;
  private readonly learner: PerceptronLearner;

  constructor(kernels: Kernels, window: Window, widths: number[], random: Random) {
    this.window = window;
    this.features = kernels.heap.zeros(Int8Array, windowLength(window));
    this.learner = new PerceptronLearner(
      kernels,
      untrainedLayers(kernels, [this.features.length, ...widths], BATCH, random),
    );
  }

  get network(): NetworkData {
    const { first, further } = this.learner.perceptron;
    return {
      window: this.window,
      first: { weights: first.weights, scales: [...first.scales], biases: [...first.biases] },
      further: further.map(({ weights, biases }) => ({ weights: [...weights], biases: [...biases] })),
    };
  }

  learn(course: Course): void {
    const { learner, features } = this;
    const schedule = { ...course, steps: Math.ceil(course.samples / BATCH) };
    for (let step = 0; step < schedule.steps; step++) {
      const critics = Array.from({ length: BATCH }, (_, sample) => {
        const critic = course.draw(features);
        learner.feed(sample, features);
        return critic;
      });
      const outputs = learner.forward();
      const width = outputs.length / BATCH;
      critics.forEach((critic, sample) => critic(outputs.subarray(sample * width, (sample + 1) * width)));
      learner.learn(step, schedule);
    }
  }
}
