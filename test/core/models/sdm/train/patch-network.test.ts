import { expect, test } from 'vitest';
import { unwarped } from '../../../../../src/core/features/face-features.ts';
import { Pyramid } from '../../../../../src/core/image/pyramid.ts';
import { entries } from '../../../../../src/core/linalg/matrix.ts';
import { fitAt } from '../../../../../src/core/models/sdm/fit/cascade.ts';
import { PatchNetwork } from '../../../../../src/core/models/sdm/fit/patch-network.ts';
import {
  initialiseNetwork,
  NETWORK_BATCH,
  PatchNetworkTrainer,
  writeDistanceGradient,
} from '../../../../../src/core/models/sdm/train/patch-network-trainer.ts';
import { sum } from '../../../../../src/core/numbers.ts';
import { Random } from '../../../../../src/core/random.ts';
import { kernels } from '../../../../support/kernels.ts';

const MEAN = Float64Array.of(-0.5, -0.3, 0.5, -0.3, 0, 0.1, 0, 0.5);
const UNIT = 0.05;
const PLAN = {
  scale: 16,
  align: 'similarity',
  descriptor: {
    kind: 'soft',
    bins: 8,
    grids: [{ level: 1, cells: 2, spacing: 2 }],
    norm: 'l1-sqrt',
    gain: 3,
  },
  points: [0, 1, 3],
  shapeGain: 0,
};

/** A network with a batch of random shapes on noise fed to it. Each patch moves three of the four points. */
function fedNetwork(mixer) {
  const random = new Random(1);
  const pixels = Uint8Array.from({ length: 64 * 64 }, () => random.below(256));
  const image = unwarped(new Pyramid(kernels).load({ width: 64, height: 64, pixels }));
  const network = initialiseNetwork(
    kernels,
    PLAN,
    { units: 8, points: 3, reach: 0.5, unit: UNIT, mixer },
    MEAN,
    random,
  );
  const trainer = new PatchNetworkTrainer(kernels, network, MEAN);
  const shapes = Array.from({ length: NETWORK_BATCH }, () =>
    MEAN.map((x) => 32 + 16 * x + 2 * random.normal()),
  );
  shapes.forEach((shape, sample) => trainer.feed(sample, image, fitAt(shape, MEAN)));
  return { random, image, network, trainer, shapes };
}

const MIXERS = [undefined, { shared: 4, units: 6 }];

test.each(MIXERS)('every layer of a patch network with the mixer %j has the right gradient', (mixer) => {
  const { random, network, trainer } = fedNetwork(mixer);
  const targets = Array.from({ length: NETWORK_BATCH }, () => MEAN.map(() => UNIT * random.normal()));
  const weightOf = (point) => 1 + point;
  const loss = () =>
    sum(
      trainer
        .forward()
        .flatMap((step, i) =>
          [0, 1, 2, 3].map(
            (p) =>
              weightOf(p) *
              Math.hypot(step[2 * p] - targets[i][2 * p], step[2 * p + 1] - targets[i][2 * p + 1], UNIT),
          ),
        ),
    ) / UNIT;
  trainer.forward().forEach((step, i) => writeDistanceGradient(step, targets[i], UNIT, weightOf));
  trainer.backward();
  for (const layer of [...network.patches, ...(mixer ? [network.mixer] : [])].flatMap(
    ({ layers }) => layers,
  )) {
    const [weights, analytic] = [entries(kernels, layer.weights), entries(kernels, layer.gradients)];
    const numerical = weights.map((weight, i) => {
      const [above, below] = [1e-3, -1e-3].map((step) => ((weights[i] = weight + step), loss()));
      weights[i] = weight;
      return (above - below) / 2e-3;
    });
    // The forward pass is in single precision, and a step may cross a ReLU's corner.
    expect(
      Math.hypot(...numerical.map((value, i) => value - analytic[i])) / Math.hypot(...numerical),
    ).toBeLessThan(0.02);
  }
});

test.each(MIXERS)('a stored patch network with the mixer %j gives what it gave in training', (mixer) => {
  const { image, trainer, shapes } = fedNetwork(mixer);
  const stored = new PatchNetwork(kernels, trainer.trained, MEAN);
  trainer.forward().forEach((expected, sample) => {
    const outputs = new Float64Array(MEAN.length);
    stored.addOutputs(image, fitAt(shapes[sample], MEAN), outputs);
    expect(
      Math.hypot(...outputs.map((value, i) => value - expected[i])) / Math.hypot(...expected),
    ).toBeLessThan(0.05);
  });
});
