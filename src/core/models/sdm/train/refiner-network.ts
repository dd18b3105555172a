import { descriptorLength } from '../../../features/descriptor.ts';
import type { Kernels } from '../../../kernels/kernels.ts';
import {
  PerceptronTrainer,
  initialiseLayers,
  type TrainableLayer,
} from '../../../networks/perceptron-trainer.ts';
import type { Random } from '../../../random.ts';
import type { StagePlan } from '../fit/model.ts';
import type { RefinerNetwork } from '../fit/refiner.ts';
import { span } from '../../../shapes/scheme.ts';
import { distance, pointAt, pointCount, type Shape } from '../../../shapes/shape.ts';

export const REFINER_BATCH = 32;
/** In face units: about a pixel, which is what an output of 1 stands for. */
export const OUTPUT_UNIT = 0.01;
const UNITS = 48;
/** How many points a patch moves. */
const MOVED = 16;
/** In face units: a patch has half its say on a point this far away. */
const REACH = 0.06;

/** A member of the refiner in training. It is plain data, so any thread can take it up. */
export interface TrainableNetwork {
  plan: StagePlan;
  /** Output i, times `says[i]`, moves coordinate `moved[i]` of the shape. */
  patches: { moved: number[]; influences: number[]; layers: TrainableLayer[] }[];
}

export function initialiseNetwork(
  kernels: Kernels,
  plan: StagePlan,
  mean: Shape,
  random: Random,
): TrainableNetwork {
  const patches = plan.points.map((patch) => {
    const gap = (point: number): number => distance(pointAt(mean, point), pointAt(mean, patch));
    const near = span(0, pointCount(mean) - 1).sort((a, b) => gap(a) - gap(b));
    const moved = near.slice(0, MOVED).flatMap((point) => [2 * point, 2 * point + 1]);
    const influences = moved.map((coordinate) => OUTPUT_UNIT / (1 + (gap(coordinate >> 1) / REACH) ** 2));
    const widths = [descriptorLength(plan.descriptor), UNITS, moved.length];
    return {
      moved,
      influences: influences,
      layers: initialiseLayers(kernels, widths, REFINER_BATCH, random),
    };
  });
  return { plan, patches };
}

export function finishNetwork(kernels: Kernels, { plan, patches }: TrainableNetwork): RefinerNetwork {
  return {
    plan,
    patches: patches.map(({ moved, influences, layers }) => {
      const { first, further } = new PerceptronTrainer(kernels, layers).perceptron;
      const weighed = (values: Float32Array): Float32Array =>
        values.map((value, i) => value * influences[i % influences.length]!);
      const last = further.map(({ weights, biases }) => ({
        weights: weighed(weights),
        biases: weighed(biases),
      }));
      return { moved, perceptron: { first, further: last } };
    }),
  };
}
